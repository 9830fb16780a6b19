"""From the weight of all boards to the number of those that use each piece once.

That weight is a polynomial in the kinds' weights, and the number is its coefficient for the product of each
weight to the power of its twins. Every other term has too low a power of some weight, so a finite difference
of that order in each weight leaves the coefficient alone (Glynn's formula, with twins). It is a sum over
*points*, each a weight for every kind, which the kernel takes a *block* at a time.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import comb, factorial, isqrt, prod
from threading import local

from edgematch._solver.counting import products
from edgematch._solver.counting.circuit import Circuit, Region, size_of
from edgematch._solver.counting.layers import Seams

# Stored parts name blocks, so this cannot change.
_PRODUCTS_IN_A_BLOCK = 1 << 24
_MOST_IN_A_BLOCK = 1 << 12
_BLOCKS_BETWEEN_CHECKS = 256
# A product of two residues, summed over the longest row, must stay exact in a double.
_PRIMES_BELOW = 1 << 20


class MiscountError(ArithmeticError):
    """A count has failed its second check, so the machine or the code is at fault."""


class Difference:
    def __init__(self, seams: Seams, regions: Sequence[Region], twins: Mapping[int, int]) -> None:
        self._seams, self._regions = seams, regions
        self._kinds = sorted(twins, key=lambda kind: (twins[kind], kind))
        halved = {min(each, key=lambda kind: (~twins[kind] & 1, kind)) for each in _classes(regions, twins)}
        nodes = [_nodes(twins[kind], kind in halved) for kind in self._kinds]
        self.terms, matrix_products = size_of(seams, regions)
        # A term is looked up, and so takes about as long as three products of matrices.
        each = 3 * self.terms + matrix_products
        most = max(min(_PRODUCTS_IN_A_BLOCK // max(each, 1), _MOST_IN_A_BLOCK), 16)
        split = sum(_fits_a_block(nodes[: at + 1], most) for at in range(len(nodes)))
        self._inner, self._outer = nodes[:split], nodes[split:]
        self.blocks = prod(map(len, self._outer))
        self.work = self.blocks * prod(map(len, self._inner)) * each
        self.divisor = prod(factorial(count + count % 2) for count in twins.values())
        self._own = local()

    def block(self, number: int) -> int:
        """These add up to the coefficient times `divisor`."""
        weights, factor, rest = [], 1, number
        for nodes in self._outer:
            rest, at = divmod(rest, len(nodes))
            weights.append(nodes[at][0])
            factor *= nodes[at][1]
        kernel = self._kernel()
        total, rounded = kernel.sum(weights, None, 0)
        if rounded:
            total += self._by_residues(weights, rounded)
        if number % _BLOCKS_BETWEEN_CHECKS == 0:
            prime = self._primes[-1]
            if (kernel.sum(weights, None, prime)[0] - total) % prime:
                raise MiscountError("a part of the count differs when it is worked out modulo a prime")
        return factor * total

    def _by_residues(self, weights: list[int], vectors: bytes) -> int:
        """Where doubles had to round, the Chinese remainder theorem gives the exact sum."""
        total, modulus = 0, 1
        for prime in self._primes[:-1]:
            residue = self._kernel().sum(weights, vectors, prime)[0]
            total += modulus * ((residue - total) * pow(modulus, -1, prime) % prime)
            modulus *= prime
        return total - modulus if 2 * total > modulus else total

    @cached_property
    def _primes(self) -> list[int]:
        """Enough to tell the sum of any block, and one more."""
        largest = [max(weight for weight, _ in nodes) for nodes in (*self._inner, *self._outer)]
        factors = prod(sum(abs(factor) for _, factor in nodes) for nodes in self._inner)
        bound = 4 * factors * (int(self._kernel().rough_weight(largest)) + 1)
        primes: list[int] = []
        for prime in _primes_downwards():
            primes.append(prime)
            if prod(primes[:-1]) > bound:
                break
        return primes

    @cached_property
    def _tables(self) -> "tuple[Circuit, array[float], array[int]]":
        circuit = Circuit(self._seams, self._regions, {kind: at for at, kind in enumerate(self._kinds, 1)})
        points = list(product(*self._inner))
        weights = array("d", [weight for point in points for weight, _ in point])
        return circuit, weights, array("q", [prod(factor for _, factor in point) for point in points])

    def _kernel(self) -> products.Kernel:
        """Each thread has its own."""
        if not hasattr(self._own, "kernel"):
            self._own.kernel = products.Kernel(*self._tables)
        kernel: products.Kernel = self._own.kernel
        return kernel


def _classes(regions: Sequence[Region], twins: Mapping[int, int]) -> list[set[int]]:
    """Sets of kinds that share no cell with other kinds, such as the corner pieces of a bordered puzzle.

    Changing the signs of all their weights leaves a term as it is, so half of the points need no visit.
    """
    cells = [
        {kind for kinds in layer.ways.values() for kind in kinds if kind in twins}
        for region in regions
        for layer in region.layers
    ]
    classes = [{kind} for kind in twins]
    for kinds in filter(None, cells):
        joined = set[int]().union(*(each for each in classes if each & kinds))
        classes = [*(each for each in classes if not each & kinds), joined]
    is_even = all(
        sum(map(twins.__getitem__, each)) == sum(bool(each & own) for own in cells) for each in classes
    )
    return classes if is_even else [set(twins)]


def _nodes(twins: int, is_halved: bool) -> list[tuple[int, int]]:
    """Weights for one kind, each with its factor. For an odd number, it is the next difference of x·f(x)."""
    reach = (twins + 1) // 2
    factors = {
        x: (-1) ** (reach - x) * comb(2 * reach, reach + x) * x ** (twins % 2) * (2 if is_halved and x else 1)
        for x in range(0 if is_halved else -reach, reach + 1)
    }
    return [(x, factor) for x, factor in factors.items() if factor]


def _fits_a_block(nodes: Sequence[Sequence[tuple[int, int]]], most_points: int) -> bool:
    """The kernel adds up the factors of a block's points in a machine word."""
    factors = prod(sum(abs(factor) for _, factor in each) for each in nodes)
    return prod(map(len, nodes)) <= most_points and factors < 1 << 60


def _primes_downwards() -> Iterator[int]:
    odd = range(_PRIMES_BELOW - 1, 2, -2)
    return (each for each in odd if all(each % divisor for divisor in range(3, isqrt(each) + 1, 2)))
