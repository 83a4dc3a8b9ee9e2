"""The pages that only a team server has."""
