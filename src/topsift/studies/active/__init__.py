"""Active-learning studies, as in Cichosz (2024)."""
