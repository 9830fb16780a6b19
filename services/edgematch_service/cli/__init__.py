"""The `edgematch` command, and the one place where a failure becomes an exit status."""

import os
import sys
from typing import NoReturn

import typer

from edgematch import InputError
from edgematch_service.cli.app import app
from edgematch_service.cli.terminal import printable, tell, use_utf8
from edgematch_service.errors import ServiceError

_INTERRUPTED = 130


def main() -> NoReturn:
    use_utf8()
    sys.exit(_run())


def _run() -> int:
    try:
        status = app(prog_name="edgematch", standalone_mode=False)
        sys.stdout.flush()
        return int(status or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except typer.TyperException as error:
        print(printable(error.format_message()), file=sys.stderr)
        return error.exit_code
    except InputError as error:
        tell(str(error))
        return 2
    except ServiceError as error:
        tell(str(error))
        return error.exit_code
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            tell(str(error))
        # Python flushes once more as it exits, and would complain of a closed pipe or a full disk again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 1
    except Exception as error:
        tell(f"unexpected {type(error).__name__}: {error}")
        return 1
