"""The `edgematch` command, and the one place where a failure becomes an exit status."""

import io
import sys
from contextlib import suppress

import click

from edgematch import InputError
from edgematch._engine import NoPhotoExtraError
from edgematch_service.cli.app import app
from edgematch_service.cli.terminal import printable, tell, use_utf8
from edgematch_service.errors import ServiceError

_INTERRUPTED = 130


def main() -> None:
    use_utf8()
    with suppress(MemoryError):
        sys.exit(_run())
    # Only now is the traceback gone, and with it whatever filled the memory.
    tell("out of memory: try a smaller input, or a lower --max-solutions")
    sys.exit(1)


def _run() -> int:
    try:
        # Click still ends quietly by itself, with status 1, when the reader of a pipe has gone.
        app(prog_name="edgematch", standalone_mode=False)
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except click.ClickException as error:
        # Click repeats some arguments as they were typed.
        error.show(text := io.StringIO())
        print(*map(printable, text.getvalue().splitlines()), sep="\n", file=sys.stderr)
        return error.exit_code
    except InputError as error:
        tell(str(error))
        return 2
    except ServiceError as error:
        tell(str(error))
        return error.exit_code
    except (OSError, NoPhotoExtraError) as error:
        tell(str(error))
        return 1
    except MemoryError:
        raise
    except Exception as error:
        tell(f"unexpected {type(error).__name__}: {error}")
        return 1
    return 0
