// A question in front of the view.

import { h } from "../dom.js";

/** Opens a dialog, which leaves the page when it is closed, or when its view is left. */
export function openDialog(title, signal, ...content) {
  const dialog = h(
    "dialog.photo-dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("div.stack", {}, h("h2", {}, title), content),
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
