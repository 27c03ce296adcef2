"""Finding the questions in documents and talk, and summarizing them."""
