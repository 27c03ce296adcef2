"""Files to labelled questions and back; the interview corpus; the public corpora."""
