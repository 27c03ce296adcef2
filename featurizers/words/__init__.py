"""The features that are read off a question's words: which they are, and the form they make."""
