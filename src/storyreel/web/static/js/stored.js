// What has been chosen or typed but not yet sent, so that a reload does not lose it.

/** A value that this browser keeps. With `sessionStorage`, each tab has its own. */
export function stored(key, storage = localStorage) {
  return {
    get: (otherwise) => JSON.parse(storage.getItem(key)) ?? otherwise,
    set: (value) => storage.setItem(key, JSON.stringify(value)),
    clear: () => storage.removeItem(key),
  };
}
