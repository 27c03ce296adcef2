"""Building a corpus: what to label next, duplicates, and the label store."""
