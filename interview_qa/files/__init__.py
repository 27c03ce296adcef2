"""Jobs on whole files: classify them, or merge them and learn from them."""
