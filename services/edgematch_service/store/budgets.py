"""How many bytes of solutions a batch and its team may still store.

A batch pays for what its jobs find. A team pays once for each solution that its puzzles hold, and until the
puzzle is deleted: the batch that found a solution may go while another still holds it.
"""

from collections.abc import Mapping

from sqlalchemy import BigInteger, Connection, case, cast, func, select, text

from edgematch_service.store.tables import batches, budgets, cells_of, puzzles, searches

_OF_TEAM = select(budgets.c.stored_bytes).where(budgets.c.team == batches.c.team).scalar_subquery()
TEAM_ROOM = batches.c.max_team_bytes - func.coalesce(_OF_TEAM, 0)
_OWN_ROOM = batches.c.max_bytes - batches.c.stored_bytes
ROOM = case((_OWN_ROOM < TEAM_ROOM, _OWN_ROOM), else_=TEAM_ROOM)
"""Of a row of `batches`."""

_SEARCHED = select(searches.c.distinct_count).where(searches.c.puzzle_id == puzzles.c.id).scalar_subquery()
_BOARDS = func.coalesce(_SEARCHED, puzzles.c.distinct_count, 0)
HELD_BYTES = cast(_BOARDS, BigInteger) * 2 * cells_of(puzzles)
"""Of a row of `puzzles`."""

_CHARGE = text("""
    INSERT INTO budgets (team, stored_bytes) VALUES (:team, :bytes)
    ON CONFLICT (team) DO UPDATE SET stored_bytes = budgets.stored_bytes + excluded.stored_bytes
""")


def charge(connection: Connection, bytes_by_team: Mapping[str, int]) -> None:
    """The last step of a transaction, because all of a team's workers queue for its one row."""
    for team, count in sorted(bytes_by_team.items()):
        if count:
            connection.execute(_CHARGE, {"team": team, "bytes": count})
