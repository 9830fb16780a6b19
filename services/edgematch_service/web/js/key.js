// The API key, which is asked for when the server first refuses a request.

import { changed, here } from "./address.js";
import { forDevice, forTab } from "./storage.js";

const dialog = document.getElementById("key-dialog");
let asking = null;

export const apiKey = () => forTab.get("key") ?? forDevice.get("key");

/** A shared server's link has the key in its fragment. It must not stay there, to be passed on with an answer. */
export function takeKey() {
  const { key } = here().params;
  if (!key) return;
  forTab.set("key", key);
  history.replaceState(null, "", changed({ key: null }));
}

/** Resolves to whether a key was given. Requests that are refused together share one question. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const form = dialog.querySelector("form");
    form.reset();
    document.getElementById("key-refused").hidden = !apiKey();
    dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "given";
      if (given) {
        const key = form.elements.key.value.trim();
        forTab.set("key", key);
        forDevice.set("key", form.elements.remember.checked ? key : null);
      }
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
