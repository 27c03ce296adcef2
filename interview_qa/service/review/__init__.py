"""Reviewing files in the page: dropped on the service, or opened by the review command."""
