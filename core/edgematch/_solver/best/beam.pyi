from collections.abc import Callable, Collection

from edgematch._solver.best.passes import Stop
from edgematch._solver.best.tables import Tables

def bytes_per_draft(tables: Tables, stops: list[Stop]) -> int: ...

class Beam:
    def __init__(
        self,
        tables: Tables,
        stops: list[Stop],
        unused: Collection[int],
        max_width: int,
        most_faults: int,
        seed: int,
        interrupted: Callable[[], bool],
    ) -> None: ...
    def advance(self, width: int) -> int: ...
    def tiles(self) -> list[int]: ...
