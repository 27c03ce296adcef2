"""Questions to features: spaCy tokens, bag of words, question form and sentence embedding."""
