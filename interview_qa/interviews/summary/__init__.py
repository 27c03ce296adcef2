"""What a set of guides, banks and transcripts asks, and what it leaves out."""
