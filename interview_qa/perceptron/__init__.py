"""The perceptron, and how to split and measure its data. It knows nothing of language."""
