"""From a photograph of nine cards to a puzzle. Only `read.py` can be imported without `edgematch[photo]`.

quad   four corners in an image, clockwise: [[10, 10], [90, 12], [88, 95], [9, 91]]
card   a quad's pixels, cut out and made square
edge   a side of a card, numbered `4 * card + side`, and the strip of pixels along it
group  edges that show the same half of a picture
"""
