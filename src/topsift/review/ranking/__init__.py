"""The learner that follows a review, and when it is refitted."""
