"""The records that a review holds: adding, merging and finding them."""
