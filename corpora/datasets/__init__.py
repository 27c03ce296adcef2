"""The named corpora, and the text that the built-in models learn from."""
