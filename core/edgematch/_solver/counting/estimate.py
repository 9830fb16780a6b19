"""About how many distinct solutions there are, from independent sweeps of a random beam."""

from decimal import Decimal
from math import exp, inf, log, sqrt
from statistics import fmean, stdev
from time import monotonic

from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import Estimate
from edgematch._solver import rectangle_routes
from edgematch._solver.counting.sampler import Sampler
from edgematch._solver.deadline import Deadline
from edgematch._solver.plan import bare_plan
from edgematch._solver.routes import usual_route

_TRIAL_WIDTH = 200
_FEWEST_SWEEPS, _USUAL_SWEEPS = 12, 24
# The least effective sample size, as a share of the sweeps. If a few dominate the sum, rarer and larger ones
# have probably been missed, and the interval would be too narrow.
_LEAST_CARRYING = 0.6


def estimate(puzzle: Puzzle, at_least: int, deadline: Deadline) -> Estimate | None:
    """None if the sample is too thin. `at_least` are known to exist."""
    rules, listing = pack(puzzle)
    geometry = rules.geometry
    # The beam knows neither that two faces are one piece, nor a seam that joins a cell to itself.
    if rules.faces == 2 or geometry.self_seams:
        return None
    route = usual_route(geometry, rules.is_bordered)
    if geometry.is_rectangle:
        route = rectangle_routes.ending_crosswise(len(geometry.rows), geometry.cols)
    logs = _sweeps(Sampler(bare_plan(rules, listing), route), deadline)
    if len(logs) < _FEWEST_SWEEPS or max(logs) == -inf:
        return None
    shares = [exp(each - max(logs)) for each in logs]
    if sum(shares) ** 2 < _LEAST_CARRYING * len(shares) * sum(each**2 for each in shares):
        return None
    # This is Student's t for 95%, and a little more because the sweeps are skewed.
    mean, margin = fmean(shares), (2.1 + 3 / len(shares)) * stdev(shares) / sqrt(len(shares))
    unit = Decimal(max(logs) - log(len(rules.symmetries))).exp()
    middle, low, high = (round(unit * Decimal(each)) for each in (mean, mean - margin, mean + margin))
    return Estimate(max(middle, at_least), max(low, at_least), high) if high >= at_least else None


def _sweeps(sampler: Sampler, deadline: Deadline) -> list[float]:
    began = monotonic()
    sampler.sweep(_TRIAL_WIDTH)
    width = int(_TRIAL_WIDTH * deadline.seconds_left / _USUAL_SWEEPS / max(monotonic() - began, 1e-4))
    logs, seconds = list[float](), 0.0
    while deadline.seconds_left > seconds:
        began = monotonic()
        logs.append(sampler.sweep(min(max(width, 2), sampler.most_width)))
        seconds = monotonic() - began
        # The width may follow the clock, but never what a sweep has found, which would bias the mean.
        if len(logs) == 1:
            width = min(width, int(width * deadline.seconds_left / _USUAL_SWEEPS / seconds))
    return logs
