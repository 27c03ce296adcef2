import os

import pytest

SCRIPT = """
import os, signal, threading, time
from featurizers.tokenizer import Tokenizer
from interview_qa import Categorizer

model, split, learning = Categorizer.load(), Tokenizer.split, threading.Event()

def slow_split(self, chunk):
    learning.set()
    time.sleep(0.1)
    return split(self, chunk)

Tokenizer.split = slow_split
threading.Thread(target=model.classify, args=["Why this job?"]).start()
learning.wait()
if not (child := os.fork()):
    signal.alarm(60)
    print(model.classify("Are you pregnant?").category, flush=True)
    os._exit(0)
os.waitpid(child, 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_while_another_thread_learns_new_words_can_classify(python):
    assert python(SCRIPT) == "sensitive\n"
