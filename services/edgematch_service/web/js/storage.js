// Browser storage may be full or forbidden. What is kept there is a convenience, so the page goes on without.

function store(area) {
  const memory = new Map();
  return {
    get(key) {
      try {
        return memory.get(key) ?? JSON.parse(window[area].getItem(`edgematch.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[area].setItem(`edgematch.${key}`, JSON.stringify(value));
        memory.delete(key);
      } catch {
        memory.set(key, value);
      }
    },
  };
}

export const forTab = store("sessionStorage");
export const forDevice = store("localStorage");
