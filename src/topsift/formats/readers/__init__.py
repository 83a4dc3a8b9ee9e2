"""One module for each family of formats. Each turns a file into fields under their own names."""
