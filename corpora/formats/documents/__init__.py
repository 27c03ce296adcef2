"""Formats of prose and talk, each read into blocks."""
