"""The `topsift` command. Each module in `commands` adds one subcommand, named `command`."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from typing import Any

import click

from topsift import __version__
from topsift.cli import commands
from topsift.errors import TopsiftError


class _OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TopsiftError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly on these.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=_OneLineErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="topsift")
def main() -> None:
    """Screen the likeliest records first, and know when to stop."""


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(import_module(f"{commands.__name__}.{_module.name}").command)
