// Images into canvases and out of them.

import { h } from "../dom.js";
import { withoutOrientation } from "./orientation.js";

/** A new canvas, on whose context `draw` has drawn. A screen reader passes over it. */
export function painted(width, height, draw) {
  const canvas = h("canvas.cutting", { width, height, "aria-hidden": "true" });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  draw(context);
  return canvas;
}

/** A light line on a dark one shows on any card and any table. */
export function trace(context, corners, thickness) {
  context.beginPath();
  for (const corner of corners) context.lineTo(...corner);
  context.closePath();
  for (const [colour, width] of Object.entries({ "#14171e": 8, "#fff": 3 })) {
    context.strokeStyle = colour;
    context.lineWidth = width * thickness;
    context.stroke();
  }
}

export const pixelsOf = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
export const jpegOf = (canvas) => new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));

/** Resolves to a canvas of the image as a viewer shows it, no longer than `longest`, or to null if it is none. */
export async function decoded(file, longest = Infinity) {
  const { blob, matrix } = await withoutOrientation(file);
  const image = h("img", { src: URL.createObjectURL(blob) });
  // An image's own decode() refuses a very large one that can still be drawn.
  await new Promise((resolve) => (image.onload = image.onerror = resolve));
  URL.revokeObjectURL(image.src);
  if (!image.naturalWidth) return null;
  const scale = Math.min(1, longest / Math.max(image.naturalWidth, image.naturalHeight));
  const [width, height] = [Math.round(scale * image.naturalWidth), Math.round(scale * image.naturalHeight)];
  const isSideways = matrix[0] === 0;
  const [across, down] = isSideways ? [height, width] : [width, height];
  return painted(across, down, (context) => {
    // A JPEG would show black where the image is transparent.
    context.fillStyle = "#fff";
    context.fillRect(0, 0, across, down);
    context.setTransform(...matrix, across / 2, down / 2);
    context.drawImage(image, -width / 2, -height / 2, width, height);
  });
}
