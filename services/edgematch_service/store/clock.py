"""Deadlines, when the database's clock has stepped back.

A deadline is stored with its `term`, the seconds that it lay ahead when it was set. One that now lies further
ahead than that was set before the step, and would otherwise wait out the whole of it.
"""

from sqlalchemy import Connection, exists, or_, select, update

from edgematch_service.store.dialects import CLOCK
from edgematch_service.store.tables import callbacks, parts, tasks

# A row may have been set a moment after the statement that looks at it began.
_TOLERANCE_SECONDS = 1
_DEADLINES = tasks.c.lease_until, parts.c.lease_until, callbacks.c.due_at
# The first condition is implied by the second, and lets an index serve.
_TOO_FAR = {
    deadline: (deadline > CLOCK) & (deadline > CLOCK + deadline.table.c.term + _TOLERANCE_SECONDS)
    for deadline in _DEADLINES
}
_ANY_TOO_FAR = select(or_(*(exists().where(too_far) for too_far in _TOO_FAR.values())))


def has_stepped_back(connection: Connection) -> bool:
    return bool(connection.scalar(_ANY_TOO_FAR))


def restart_terms(connection: Connection) -> None:
    """Each deadline from before the step gets its term again, from now. A locked row is left for later."""
    for deadline, too_far in _TOO_FAR.items():
        table = deadline.table
        (key,) = table.primary_key
        unlocked = select(key).where(too_far).with_for_update(skip_locked=True)
        connection.execute(update(table).where(key.in_(unlocked)).values({deadline: CLOCK + table.c.term}))
