// Carrying a fix back to where the puzzle was entered, so that solving from there does not bring the slip back.

import { labelsOf, loadDraft, saveDraft, setLabels } from "./draft.js";
import { forDevice, forTab } from "./storage.js";
import { withLabels } from "./typed.js";

/**
 * Null, unless the clicked-in cards or the typed text hold the pieces `before`, each as its labels.
 * Otherwise a function that changes them to `after`.
 */
export function originMender(puzzleId, before, after) {
  // Someone who goes back and applies another fix means it instead of the first, which the origin now holds.
  const last = forDevice.get("last-fix");
  const versions = last?.puzzleId === puzzleId ? [before, last.pieces] : [before];
  const menders = versions
    .flatMap((held) => [draftMender(held, after), textMender(held, after)])
    .filter(Boolean);
  if (!menders.length) return null;
  return () => {
    for (const mend of menders) mend();
    forDevice.set("last-fix", { puzzleId, pieces: after });
  };
}

function draftMender(before, after) {
  const draft = loadDraft();
  if (JSON.stringify(labelsOf(draft)) !== JSON.stringify(before)) return null;
  setLabels(draft, after);
  return () => saveDraft(draft);
}

function textMender(before, after) {
  const letters = (forTab.get("options")?.sides || "TRBL").toUpperCase();
  const order = [...letters].map((letter) => "TRBLNESW".indexOf(letter) % 4);
  if (new Set(order).size < 4 || order.includes(-1)) return null;
  const asTyped = (pieces) =>
    pieces.map((labels) => (labels.length === 4 ? order.map((side) => labels[side]) : labels));
  const text = withLabels(forTab.get("draft") ?? "", asTyped(before), asTyped(after));
  return text && (() => forTab.set("draft", text));
}
