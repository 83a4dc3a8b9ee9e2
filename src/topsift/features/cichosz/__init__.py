"""The features of Cichosz (2024): bag of words and FastText."""
