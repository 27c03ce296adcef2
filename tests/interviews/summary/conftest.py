import pandas as pd
import pytest

from interview_qa.interviews.summary.summarizing import summarize

FAILURE = "Tell me about a time you failed."
NOTICE = "What is your notice period?"
HIDDEN = "Tell me about a time you led a team. Are you pregnant?"
ANSWER = "my own private answer"


def found_of(*rows):
    columns = ["source", "place", "speaker", "asked_by", "question"]
    return pd.DataFrame(rows, columns=columns).assign(answer=ANSWER)


@pytest.fixture(scope="session")
def summary(built_in):
    found = found_of(
        ("/home/hr/guide.md", "line 3", "", "", FAILURE),
        ("/home/hr/guide.md", "line 4", "", "", "Why do you want to work <b>here</b>?"),
        ("/home/hr/guide.md", "line 5", "", "", "tell me about a time you failed"),
        ("/home/hr/guide.md", "line 6", "", "", "=<>&</>"),
        ("/home/hr/a.vtt", "0:30", "Head of Sales", "interviewer", NOTICE),
        ("/home/hr/a.vtt", "30:00", "Speaker 1", "interviewer", HIDDEN),
        ("/home/hr/a.vtt", "1:00:00", "Speaker 2", "candidate", "What is the team culture like?"),
        ("/home/hr/b.txt", "line 1", "Head of Sales", "interviewer", "What is a hash table?"),
        ("/home/hr/b.txt", "line 9", "Speaker 1", "interviewer", NOTICE),
    )
    return summarize(found, built_in)
