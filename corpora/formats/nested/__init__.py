"""Questions in nested values, as JSON, YAML and Parquet have them."""
