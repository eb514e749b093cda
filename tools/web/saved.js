// What outlasts a reload. The 1 in the key is the version of the format.

/**
 * @template T
 */
export class Saved {
  /** @param {string} name */
  constructor(name) {
    this.key = `symchess.1.${name}`;
  }

  /** A tab keeps its own, and a new tab begins with the latest. @returns {T | null} */
  read() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {T} value */
  write(value) {
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(this.key, JSON.stringify(value));
    } catch {
      // Storage may be full or forbidden, and the app works without it.
    }
  }
}
