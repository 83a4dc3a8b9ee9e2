"""What a review gives back: files, and the facts behind its report."""
