"""What reviewers have said, and the standing of each publication that follows from it."""
