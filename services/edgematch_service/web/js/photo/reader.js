// Having the server read a photograph. The page holds one as plain data:
//
//   jpeg       the bytes of a reduced copy
//   cards      where the cards lie in it, as the API has them
//   isPlacedByHand  whether the user has moved, added or removed one
//   told       what else the user has said: match, lost, fits and misfits
//   reading    the server's answer, or null if the cards fill no board or were changed since
//   refusal    why there is no reading, if the server said so
//   submitted  the ids of the stored puzzles that were made from the reading

import { json, request } from "../api.js";
import { decoded, jpegOf } from "./canvas.js";

const LONGEST_KEPT = 2000;
const UNDECODABLE =
  "This browser cannot show that file as a picture, as happens with HEIC outside Safari. " +
  "Save it as a JPEG and choose that, or use “Take a photo” on the phone.";

export const NO_ANSWERS = { fits: [], misfits: [] };

/** Only the copy is sent: the file may say where it was taken. */
export async function readPhoto(file, match, signal) {
  const copy = await decoded(file, LONGEST_KEPT);
  if (!copy) throw new Error(UNDECODABLE);
  const jpeg = await (await jpegOf(copy)).arrayBuffer();
  return read({ jpeg, told: { match, lost: 0, ...NO_ANSWERS } }, signal);
}

/** Resolves to a new photograph. Without `cards`, the server looks for them. */
export async function read({ jpeg, cards, told, isPlacedByHand }, signal) {
  const body = new FormData();
  body.set("file", new Blob([jpeg], { type: "image/jpeg" }));
  body.set("told", JSON.stringify({ ...told, cards }));
  const photo = { jpeg, told, isPlacedByHand, reading: null, refusal: null, submitted: [] };
  try {
    const reading = await json((await request("/photos", { method: "POST", body, signal })).body);
    return { ...photo, cards: reading.cards, reading };
  } catch (error) {
    if (!error.cards) throw error;
    return { ...photo, cards: error.cards, refusal: error.message };
  }
}

/** The photograph with more seams that were seen to fit, and not to. */
export function withAnswers(photo, fits, misfits) {
  const { told } = photo;
  return { ...photo, told: { ...told, fits: [...told.fits, ...fits], misfits: [...told.misfits, ...misfits] } };
}
