// The way in for a photograph.

import { h } from "../dom.js";

export function photoStart(signal) {
  return h("div");
}

export function takePhoto(file) {}
