"""The compiled inner loops if they were built and take the shape, and the plain ones if not."""

from edgematch._analysis import reference
from edgematch._analysis.shape import Ranks, Shape

try:
    from edgematch._analysis import kernel
except ImportError:
    kernel = reference  # type: ignore[misc]


def refined(shape: Shape, ranks: Ranks) -> Ranks:
    return kernel.refined(shape, ranks) if shape.is_plain else reference.refined(shape, ranks)


def form_of(shape: Shape, ranks: Ranks) -> bytes:
    return kernel.form_of(shape, ranks) if shape.is_plain else reference.form_of(shape, ranks)
