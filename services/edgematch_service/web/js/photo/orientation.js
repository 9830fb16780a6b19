// Only some browsers turn a WebP as its EXIF data says. So the page takes the
// orientation out of the file and applies it itself. Every browser turns the other formats.

const ORIENTATION_TAG = 0x0112;
const UPRIGHT = 1;
// For each orientation, the matrix that takes the stored pixels to those that a viewer shows.
const MATRICES = {
  1: [1, 0, 0, 1],
  2: [-1, 0, 0, 1],
  3: [-1, 0, 0, -1],
  4: [1, 0, 0, -1],
  5: [0, 1, 1, 0],
  6: [0, 1, -1, 0],
  7: [0, -1, -1, 0],
  8: [0, -1, 1, 0],
};

/** Resolves to the `blob` for the browser to decode, and the `matrix` that is left to apply after that. */
export async function withoutOrientation(blob) {
  const unchanged = { blob, matrix: MATRICES[UPRIGHT] };
  if ((await blob.slice(8, 12).text()) !== "WEBP") return unchanged;
  const bytes = new DataView(await blob.arrayBuffer());
  try {
    const { at, little } = findOrientation(bytes);
    const matrix = MATRICES[bytes.getUint16(at, little)] ?? unchanged.matrix;
    bytes.setUint16(at, UPRIGHT, little);
    return { blob: new Blob([bytes]), matrix };
  } catch {
    return unchanged;
  }
}

/** Where its value is, and whether that is little-endian. Throws if the file has none. */
function findOrientation(bytes) {
  const name = (at) => String.fromCharCode(...new Uint8Array(bytes.buffer, at, 4));
  // A chunk is a name, a length, and that many bytes, padded to an even number.
  let chunk = 12;
  while (name(chunk) !== "EXIF") chunk += 8 + 2 * Math.ceil(bytes.getUint32(chunk + 4, true) / 2);
  // Some writers keep the six-byte prefix that EXIF data has in a JPEG.
  const tiff = chunk + (name(chunk + 8) === "Exif" ? 14 : 8);
  const little = name(tiff).startsWith("II");
  const directory = tiff + bytes.getUint32(tiff + 4, little);
  for (let entry = 0; entry < bytes.getUint16(directory, little); entry++) {
    const at = directory + 2 + 12 * entry;
    if (bytes.getUint16(at, little) === ORIENTATION_TAG) return { at: at + 8, little };
  }
  throw new RangeError("the file has no orientation");
}
