"""What a study reads: its file and its data sets."""
