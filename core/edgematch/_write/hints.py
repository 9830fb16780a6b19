"""Which pieces a hint gives away."""

from edgematch._model.board import from_centre
from edgematch._model.errors import InputError, quoted
from edgematch._model.rules import Rules


def hidden_cells(rules: Rules, hint: int | None) -> set[int]:
    """A hint shows the fixed pieces and `hint` more, from the centre outwards. Without one all show."""
    if hint is None:
        return set()
    if isinstance(hint, bool) or not isinstance(hint, int) or hint < 0:
        raise InputError(f"hint must be a whole number, 0 or more, not {quoted(hint)}")
    fixed = set(map(rules.cell_of, rules.fixed))
    return set([cell for cell in from_centre(rules.geometry) if cell not in fixed][hint:])
