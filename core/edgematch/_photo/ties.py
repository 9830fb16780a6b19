"""What the edges that a person has seen to fit, and not to fit, say about their labels."""

from collections.abc import Sequence

import numpy as np

from edgematch._model.errors import InputError
from edgematch._photo.geometry import Array
from edgematch._photo.told import EdgePair


class Ties:
    """Edges that a chain of fits joins form a *block*: the label of one of them settles all."""

    def __init__(self, count: int, flip: int, fits: Sequence[EdgePair], misfits: Sequence[EdgePair]) -> None:
        """A label fits `label ^ flip`."""
        self.flip, self.any_told = flip, bool(fits or misfits)
        self.leader, self.parity = np.arange(count), np.zeros(count, int)
        for number, (one, other) in enumerate(fits, 1):
            change = self.parity[one] ^ self.parity[other] ^ flip
            if self.leader[one] == self.leader[other] and change:
                raise InputError(f"told: pair {number} of fits would make a half fit itself; is match equal?")
            joined = self.leader == self.leader[other]
            self.parity[joined] ^= change
            self.leader[joined] = self.leader[one]
        together, differ = self.leader[:, None] == self.leader, self.parity[:, None] ^ self.parity
        self.same, self.opposite = together & (differ == 0), together & (differ == 1)
        self.fitting = self.opposite if flip else self.same
        self.misfitting = np.zeros((count, count), bool)
        for number, (one, other) in enumerate(misfits, 1):
            if self.fitting[one, other]:
                raise InputError(f"told: pair {number} of misfits must fit, by what fits says")
            self.misfitting |= np.outer(self.same[one], self.same[other])
            self.misfitting |= np.outer(self.fitting[one], self.fitting[other])
        self.misfitting |= self.misfitting.T

    def are_kept(self, halves: Array) -> Array:
        """For each row of labels."""
        ones, others = np.nonzero(self.misfitting)
        is_tied = (halves == halves[:, self.leader] ^ self.parity).all(1)
        return np.asarray(is_tied & (halves[:, ones] != halves[:, others] ^ self.flip).all(1))

    def enforced(self, halves: Array) -> Array:
        """The last resort: a block that breaks a misfit gets a picture of its own."""
        halves = halves[self.leader] ^ self.parity
        for one, other in np.argwhere(self.misfitting):
            if halves[one] == halves[other] ^ self.flip:
                block = self.leader == self.leader[one]
                halves[block] = (halves.max() | self.flip) + 1 + self.parity[block]
        return np.asarray(halves)
