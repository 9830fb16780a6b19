from array import array
from collections.abc import Sequence

from edgematch._solver.counting.circuit import Circuit

MOST_LANES: int

class Kernel:
    def __init__(self, circuit: Circuit, weights: array[float], factors: array[int]) -> None: ...
    def rough_weight(self, weights: Sequence[int]) -> float: ...
    def sum(self, weights: Sequence[int], chosen: bytes | None, modulus: int) -> tuple[int, bytes]: ...
