// Cutting a card out of a photograph that was taken at a slant.

/** A square of pixels in which a card's `corners` have come to lie at `places`. */
export function cutOut({ data, width, height }, corners, places, size) {
  const { a, b, c, d, e, f, g, h } = homography(fourOf(corners));
  const [[x0, y0], [x1, y1], , [x3, y3]] = fourOf(places);
  const area = (x1 - x0) * (y3 - y0) - (y1 - y0) * (x3 - x0);
  const square = new ImageData(size, size);
  const out = square.data;
  for (let row = 0, to = 0; row < size; row++) {
    for (let col = 0; col < size; col++, to += 4) {
      const u = ((col + 0.5 - x0) * (y3 - y0) - (row + 0.5 - y0) * (x3 - x0)) / area;
      const v = ((row + 0.5 - y0) * (x1 - x0) - (col + 0.5 - x0) * (y1 - y0)) / area;
      const depth = g * u + h * v + 1;
      // A corner may lie off the photograph, and then the pixels of its rim are repeated.
      const x = Math.max(0, Math.min((a * u + b * v + c) / depth - 0.5, width - 1.001));
      const y = Math.max(0, Math.min((d * u + e * v + f) / depth - 0.5, height - 1.001));
      const across = x - Math.floor(x);
      const down = y - Math.floor(y);
      const from = 4 * (Math.floor(y) * width + Math.floor(x));
      for (let channel = 0; channel < 3; channel++) {
        const above = from + channel;
        const below = above + 4 * width;
        const upper = data[above] + across * (data[above + 4] - data[above]);
        const lower = data[below] + across * (data[below + 4] - data[below]);
        out[to + channel] = upper + down * (lower - upper);
      }
      out[to + 3] = 255;
    }
  }
  return square;
}

/** Only corners that turn clockwise all the way round can be those of a card. */
export function isConvex(corners) {
  return corners.every(([x0, y0], at) => {
    const [[x1, y1], [x2, y2]] = [1, 2].map((step) => corners[(at + step) % corners.length]);
    return (x1 - x0) * (y2 - y1) > (y1 - y0) * (x2 - x1);
  });
}

/** Four points that are a parallelogram on the card itself. */
function fourOf(points) {
  const [first, second, third, fourth, fifth] = points;
  if (points.length === 3) return [...points, first.map((value, axis) => value - second[axis] + third[axis])];
  return fifth ? [first, second, fourth, fifth] : points;
}

/** The point (u, v) of the unit square lies at (au + bv + c, du + ev + f) / (gu + hv + 1). */
function homography([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - (x3 - x2) * skewY) / determinant;
  const h = ((x1 - x2) * skewY - skewX * (y1 - y2)) / determinant;
  const [a, b] = [x1 - x0 + g * x1, x3 - x0 + h * x3];
  const [d, e] = [y1 - y0 + g * y1, y3 - y0 + h * y3];
  return { a, b, c: x0, d, e, f: y0, g, h };
}
