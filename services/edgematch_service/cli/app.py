"""The subcommands. Each imports its heavy libraries only when it runs, so that `solve` starts quickly."""

from typing import Annotated

import typer

from edgematch._solve import SOLVER
from edgematch_service.cli import check, fix, generate, operations, solve, submit

# Without markup, help and errors need no Rich, and brackets in a user's text stay brackets.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"edgematch {version('edgematch')} ({SOLVER} solver)")
        raise typer.Exit


@app.callback()
def _edgematch(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and the solver in use."
        ),
    ] = False,
) -> None:
    """Solve edge-matching puzzles, on this machine or on a server."""


app.command()(solve.solve)
app.command()(fix.fix)
# Contest systems pass words such as -appes among the files.
app.command(context_settings={"ignore_unknown_options": True})(check.check)
app.command()(generate.generate)
app.command()(submit.submit)
for command in (operations.serve, operations.worker, operations.migrate, operations.prune):
    app.command()(command)
