"""Counting solutions without listing them. `count.py` is the way in.

picture  what a full board shows as it lies: twins are not told apart, and its turns are other pictures
"""
