"""The SQLite file: its format, transactions, records and settings."""
