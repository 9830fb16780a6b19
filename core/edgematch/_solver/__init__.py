"""The backtracking search. Read `plain.py` first: the kernel is the same search, compiled."""
