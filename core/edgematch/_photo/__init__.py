"""From a photograph of cards to a puzzle. Only `read.py` and `told.py` can be imported without the extra.

outline  a card's corners in an image, clockwise. That of a square is a *quad*: [[10, 10], [90, 12], ...]
edge     a side of a card, numbered `sides * card + side`, and the strip of pixels along it
group    edges that show the same half of a picture, or the same colour
halves   a number for each edge. Where edges show halves, 0 fits 1, 2 fits 3 and so on; else each fits itself.
"""
