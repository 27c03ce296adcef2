"""What a table's cells mean: which row is the header, and which columns hold what."""
