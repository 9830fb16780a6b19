"""Pictures. Start at `board.py` for a solution, and at `sheet.py` for cards to print."""
