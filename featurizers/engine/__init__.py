"""What is there only for speed: kernels, compiling, hashing and remembered tokens."""
