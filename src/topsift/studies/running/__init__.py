"""Tasks, the workers that compute them, and the store of their results."""
