"""The subcommands. Each is imported only when it is asked for, so that `solve` starts quickly."""

from importlib import import_module

import click

from edgematch._engine import SOLVER

_MODULES = {
    **{name: name for name in ("photo", "solve", "fix", "best", "check", "generate", "cards", "submit")},
    **dict.fromkeys(("serve", "worker", "migrate", "prune"), "operations"),
}
_HELP = {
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
        command: click.Command = getattr(import_module(f"edgematch_service.cli.{_MODULES[name]}"), name)
        return command


@click.group(cls=_Subcommands, context_settings=_HELP)
@click.version_option(
    package_name="edgematch",
    message=f"%(prog)s %(version)s ({SOLVER} solver)",
    help="Show the version and the solver in use.",
)
def app() -> None:
    """Solve edge-matching puzzles, on this machine or on a server."""
