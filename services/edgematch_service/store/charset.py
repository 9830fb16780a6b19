"""Which text the database can hold. Only a PostgreSQL database that is not in UTF8 has limits."""

from collections.abc import Iterable, Iterator
from itertools import chain

from psycopg.errors import UntranslatableCharacter
from sqlalchemy import Connection, exc, literal, select

from edgematch import Fault, InputError, Problem
from edgematch._engine import quoted
from edgematch_service.store.dialects import server_encoding


def refuse_unstorable(connection: Connection, problems: Iterable[Problem], batch_name: str | None) -> None:
    """Names the first character that the database would refuse or change, and its place."""
    encoding = server_encoding(connection)
    # SQL_ASCII means that the server converts nothing, so it gives back the bytes that it was sent.
    if encoding in ("UTF8", "SQL_ASCII"):
        return
    storable = set(map(chr, range(128)))
    texts = ((problem.name, *each) for problem in problems for each in _texts(problem))
    for problem, place, text in chain([(None, "the batch's name", batch_name or "")], texts):
        if storable.issuperset(text):
            continue
        for character in text:
            if character not in storable and not _comes_back(connection, character):
                message = (
                    f"{place} has {quoted(character)} (U+{ord(character):04X}), "
                    f"which this server's {encoding} database cannot hold"
                )
                raise InputError(Fault(message, problem=problem))
            storable.add(character)


def _texts(problem: Problem) -> Iterator[tuple[str, str]]:
    puzzle = problem.puzzle
    yield "its name", problem.name
    for piece in puzzle.pieces:
        yield f"piece {piece.id}", piece.id + "".join(piece.edges)
    yield "a back", "".join(chain.from_iterable(puzzle.backs or ()))
    yield "the frame", "".join(puzzle.frame or ())
    yield "a pair", "".join(chain.from_iterable(puzzle.pairs))
    yield "the border", puzzle.border or ""
    yield "the wild label", puzzle.wild or ""


def _comes_back(connection: Connection, character: str) -> bool:
    """Asks the server, whose tables differ from Python's codecs. After False the transaction may be void."""
    try:
        return connection.scalar(select(literal(character))) == character
    except exc.DataError as error:
        if isinstance(error.orig, UntranslatableCharacter):
            return False
        raise
