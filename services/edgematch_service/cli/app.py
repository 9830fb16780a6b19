"""The subcommands. Each is imported only when it is asked for, so that `solve` starts quickly."""

from collections.abc import Callable
from importlib import import_module
from inspect import getdoc
from typing import Any

import click

from edgematch._solve import SOLVER

_MODULES = {
    **{name: name for name in ("solve", "fix", "check", "generate", "submit")},
    **dict.fromkeys(("serve", "worker", "migrate", "prune"), "operations"),
}
_HELP: dict[str, Any] = {
    "help_option_names": ["-h", "--help"],
    "max_content_width": 110,
    "show_default": True,
}


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        command = getattr(import_module(f"edgematch_service.cli.{_MODULES[name]}"), name)
        return command if isinstance(command, click.Command) else _from_typer(name, command)


def _from_typer(name: str, function: Callable[..., None]) -> click.Command:
    """Hands the arguments on. Typer loads Pydantic, which would take `solve` past the contest's 32 MB."""
    import typer

    @click.command(
        name, help=getdoc(function), add_help_option=False, context_settings={"ignore_unknown_options": True}
    )
    @click.argument("arguments", nargs=-1)
    def command(arguments: tuple[str, ...]) -> None:
        alone = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
        alone.command()(function)
        alone(arguments, prog_name=f"edgematch {name}", **_HELP)

    return command


@click.group(cls=_Subcommands, context_settings=_HELP)
@click.version_option(
    package_name="edgematch",
    message=f"%(prog)s %(version)s ({SOLVER} solver)",
    help="Show the version and the solver in use.",
)
def app() -> None:
    """Solve edge-matching puzzles, on this machine or on a server."""
