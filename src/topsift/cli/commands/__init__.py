"""One module a subcommand. Heavy imports happen inside the command that needs them."""
