"""An ensemble whose members weigh the cues differently. Where they disagree, a reading is in doubt."""

import numpy as np

from edgematch._photo.geometry import Array
from edgematch._photo.groups import Costs
from edgematch._photo.pairs import SEAM_SCALE
from edgematch._photo.ties import Ties

MEMBERS = 64

# For the cues of `likeness.py`, where edges show colours that fit their like and where they show halves.
_WEIGHTS = np.array([[0.4, 0.4, 0.4, 0.3, 1.0, 1.0], [0.85, 0.85, 0.8, 0.35, 0.25, 0.25]])
_SEAM_WEIGHTS = np.array([0.8, 0.2])
# The lower, the more a member's weights stray from the usual ones.
_CONFORMITY = 1.5
_MISFIT_COST = 50.0


class Committee:
    """The first member has the usual weights."""

    def __init__(self, cues: Array, seams: Array, ties: Ties) -> None:
        self.ties, self.flip, self._random = ties, ties.flip, np.random.default_rng(0)
        self.gaps = np.tensordot(self._varied(_WEIGHTS[ties.flip]), cues, 1)
        self.seams = np.tensordot(
            self._varied(_SEAM_WEIGHTS), seams - np.median(seams, (1, 2), keepdims=True), 1
        )
        self.seams *= ties.flip
        self.costs = [Costs(gaps, ties.flip) for gaps in self.gaps]
        self._floored = np.array([costs.floored for costs in self.costs])

    def costs_of(self, halves: Array) -> Array:
        """What `Costs` and `pairings` give, for each member and each row of labels at once."""
        same, fitting = (halves[:, :, None] == halves[:, None] ^ flip for flip in (0, self.flip))
        sizes, trust = same.sum(2, keepdims=True), self.costs[0].trust.astype(np.float32)
        mates = (same & ~np.eye(halves.shape[1], dtype=bool)) * trust
        shares = (mates / np.maximum(mates.sum(2, keepdims=True), 1e-9)).reshape(len(halves), -1)
        counts = (1 / sizes).sum((1, 2)).round().astype(int)
        pairs = (fitting / (sizes * sizes.transpose(0, 2, 1) * counts[:, None, None])).reshape(
            len(halves), -1
        )
        rest = np.array([(sizes[..., 0] == 1) @ each.alone + each.of_count(counts) for each in self.costs])
        seams = self.seams.reshape(MEMBERS, -1) @ pairs.T.astype(np.float32)
        return np.asarray(self._floored.reshape(MEMBERS, -1) @ shares.T + SEAM_SCALE * seams + rest)

    def shaken(self, halves: Array, heat: float, rounds: int) -> Array:
        """Gibbs sampling at the temperature `heat`: each member relabels the edges of its own row."""
        ties, count = self.ties, (halves.max() | 1) + 3
        for done in range(rounds):
            energies = self._energies(halves, count)
            noise = self._random.gumbel(size=energies.shape) * heat
            moved = (energies - noise).argmin(2)[:, ties.leader] ^ ties.parity
            # Edges that all moved at once could change places for ever.
            moves = (self._random.random(halves.shape) < (0.5 if done else 1))[:, ties.leader]
            halves = np.where(moves, moved, halves)
        return halves

    def _energies(self, halves: Array, count: int) -> Array:
        """For each member, edge and label: about what it costs if the edge's block gives it that label."""
        members = np.eye(count, dtype=np.float32)[halves]
        sizes = members.sum(1, keepdims=True)
        trusted = members * self.costs[0].trust.astype(np.float32)[:, None]
        others = trusted.sum(1, keepdims=True) - trusted
        means = self._floored @ trusted / np.maximum(others, 1e-6)
        usual = (means * trusted).sum(1, keepdims=True) / np.maximum(trusted.sum(1, keepdims=True), 1e-6)
        alone = np.array([each.alone + each.group_cost for each in self.costs])[..., None]
        # An edge adds its own gaps to a group's cost, and as far as it is trusted it changes the others' too.
        energies = np.where(
            sizes - members > 0, means + self.costs[0].trust[:, None] * (means - usual), alone
        )
        partners = np.arange(count) ^ self.flip
        seams = SEAM_SCALE * 2 / halves.shape[1] * (self.seams @ members) / np.maximum(sizes, 1)
        energies += (seams + _MISFIT_COST * (self.ties.misfitting @ members))[..., partners]
        return np.asarray(self.ties.same @ energies + self.ties.opposite @ energies[..., partners])

    def _varied(self, weights: Array) -> Array:
        drawn = weights * self._random.gamma(_CONFORMITY, size=(MEMBERS, len(weights)))
        drawn[0] = weights
        return np.asarray(drawn * weights.sum() / drawn.sum(1, keepdims=True), np.float32)
