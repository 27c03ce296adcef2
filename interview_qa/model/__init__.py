"""What a trained model holds, and how it gets from questions to decisions."""
