"""The team server: the same app, with accounts, roles per review and the pages a team needs."""
