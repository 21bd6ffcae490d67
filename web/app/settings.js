// Small settings, which a browser that forbids storage may simply forget.

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value, storage = () => localStorage) {
  try {
    storage().setItem(`fivefold.${name}`, JSON.stringify(value));
  } catch {
    // The setting lasts as long as the page.
  }
}

/** @param {string} name */
export function recall(name, storage = () => localStorage) {
  try {
    return JSON.parse(storage().getItem(`fivefold.${name}`) ?? "null");
  } catch {
    return null;
  }
}
