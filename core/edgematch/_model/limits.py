"""How large a puzzle may be, and how far a search goes unless it is told otherwise."""

MAX_PIECES = 256
MAX_TILES = 1024
"""So there may be fewer pieces that have many sides or two faces. See `board.py`."""
MAX_LABEL_LENGTH = 64
MAX_NAME_LENGTH = 200

DEFAULT_TIME_LIMIT = 60.0
DEFAULT_MAX_SOLUTIONS = 100_000
DEFAULT_SECONDS_PER_PUZZLE = 20.0
DEFAULT_BEST_TIME_LIMIT = 10.0
