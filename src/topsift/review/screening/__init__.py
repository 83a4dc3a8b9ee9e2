"""Who reads which record next, how far they have come, and when they may stop."""
