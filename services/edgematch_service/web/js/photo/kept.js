// The one photograph that this browser holds: {jpeg, reading}, where `jpeg` is the bytes of a reduced copy.
// IndexedDB may be full or forbidden. The photograph then lasts until the page is closed or reloaded.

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

/** It takes the place of any other. Call it again after each change to the reading. */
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

async function transact(mode, ask) {
  const database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("edgematch");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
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
