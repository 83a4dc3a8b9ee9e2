"""One module for each family of formats. Each writes entries to an open file."""
