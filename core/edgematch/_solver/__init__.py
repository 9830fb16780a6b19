"""The backtracking search. Read `plan.py`, `part.py` and `reference.py` first, then `search.py`."""
