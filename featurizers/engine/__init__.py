"""What exists only for speed. docs/speed.md says how it works, and why each trick stays."""
