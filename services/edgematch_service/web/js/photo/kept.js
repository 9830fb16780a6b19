// The one photograph that this browser holds: reader.js describes it.
// IndexedDB may be full or forbidden. The photograph then lasts until the page is closed or reloaded.

import { edgeOf } from "./edges.js";

const STORE = "photo";
const KEY = "latest";

let held = null;
let stored = true;

/** Resolves to the photograph, or null. */
export function keptPhoto() {
  held ??= transact("readonly", (store) => store.get(KEY)).then(
    (photo) => photo ?? null,
    () => null,
  );
  return held;
}

/** Whether the last photograph to be kept will survive a reload. */
export const isStored = () => stored;

/** It takes the place of any other. */
export async function keep(photo) {
  held = Promise.resolve(photo);
  stored = await succeeds(transact("readwrite", (store) => store.put(photo, KEY)));
}

export async function forget() {
  held = Promise.resolve(null);
  await succeeds(transact("readwrite", (store) => store.delete(KEY)));
}

const succeeds = (work) =>
  work.then(
    () => true,
    () => false,
  );

/** Version 1 held nine squares, and numbered their edges in a row. */
function upgrade(store) {
  store.get(KEY).onsuccess = ({ target: { result: old } }) => {
    if (!old) return;
    const cards = old.reading.corners.map((corners, at) => ({ piece: String(at + 1), corners }));
    const edge = (at) => edgeOf(4, cards[at >> 2].piece, at % 4);
    const told = {
      match: "halves",
      lost: 0,
      fits: [],
      misfits: old.reading.disputed.map((seam) => seam.map(edge)),
    };
    store.put(
      { jpeg: old.jpeg, cards, told, reading: null, submitted: Object.keys(old.reading.submitted) },
      KEY,
    );
  };
}

async function transact(mode, ask) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("edgematch", 2);
    opening.onupgradeneeded = ({ oldVersion }) =>
      oldVersion ? upgrade(opening.transaction.objectStore(STORE)) : opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  try {
    return await new Promise((resolve, reject) => {
      const transaction = database.transaction(STORE, mode);
      const asked = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(asked.result);
      transaction.onabort = () => reject(transaction.error);
    });
  } finally {
    database.close();
  }
}
