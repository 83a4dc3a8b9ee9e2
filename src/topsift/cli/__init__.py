"""The `topsift` command. Each module in `commands` adds one subcommand, named `command`."""

from __future__ import annotations

import io
import pkgutil
import sys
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
            raise click.ClickException(f"{error}{self._hint(ctx, error)}") from error
        except BrokenPipeError:
            raise  # Click ends quietly on these.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error

    def _hint(self, ctx: click.Context, error: TopsiftError) -> str:
        options = self.commands[ctx.invoked_subcommand or ""].params
        mappable = hasattr(error, "columns") and any(option.name == "columns" for option in options)
        return ", as in --column title=NAME" if mappable else ""


@click.group(cls=_OneLineErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="topsift")
def main() -> None:
    """Screen the likeliest records first, and know when to stop."""
    # Windows gives redirected output a code page, which lacks most letters of titles and names.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(import_module(f"{commands.__name__}.{_module.name}").command)
