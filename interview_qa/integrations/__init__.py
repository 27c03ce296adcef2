"""The same categorizer inside scikit-learn, spaCy and Dask."""
