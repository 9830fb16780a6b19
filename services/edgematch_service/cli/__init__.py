"""The `edgematch` command, and the one place where a failure becomes an exit status."""

import sys

from edgematch import InputError
from edgematch_service.cli.app import app
from edgematch_service.cli.terminal import tell, use_utf8
from edgematch_service.errors import ServiceError


def main() -> None:
    use_utf8()
    sys.exit(_run())


def _run() -> int:
    """Typer exits by itself after a command, a usage error (2), a closed pipe (1) or Ctrl-C (130)."""
    try:
        app(prog_name="edgematch")
    except InputError as error:
        tell(str(error))
        return 2
    except ServiceError as error:
        tell(str(error))
        return error.exit_code
    except OSError as error:
        tell(str(error))
        return 1
    except Exception as error:
        tell(f"unexpected {type(error).__name__}: {error}")
        return 1
    return 0
