"""Measurements that are too slow or too noisy to be tests. docs/benchmarks.md has the results."""
