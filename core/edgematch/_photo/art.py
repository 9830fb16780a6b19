"""A user's image, made fit to go into a sheet of cards."""

import io
from base64 import b64encode

from PIL import Image

from edgematch._photo.pixels import decode
from edgematch._write.svg.designs import Art

# Some 300 dots an inch on the largest card.
_LONGEST = 640


def art_from(data: bytes) -> Art:
    """Only its pixels are kept, since the file may say where it was taken."""
    image = Image.fromarray(decode(data).rgb)
    image.thumbnail((_LONGEST, _LONGEST))
    image.save(file := io.BytesIO(), "JPEG", quality=92)
    return Art(f"data:image/jpeg;base64,{b64encode(file.getvalue()).decode()}", image.width / image.height)
