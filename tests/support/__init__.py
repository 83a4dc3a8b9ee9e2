"""Invented data, servers and clients, for the tests and the benchmarks."""
