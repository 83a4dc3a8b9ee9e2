"""The tables, figures and findings of studies."""
