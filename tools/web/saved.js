// What outlasts a reload. The 1 in the key is the version of the format.

/**
 * @template T
 */
export class Saved {
  /** @param {string} name */
  constructor(name) {
    this.key = `symchess.1.${name}`;
  }

  /** A tab keeps its own, and a new tab begins with the latest. */
  read() {
    return this.#from(() => sessionStorage) ?? this.latest();
  }

  /** Of any tab. */
  latest() {
    return this.#from(() => localStorage);
  }

  /**
   * @param {() => Storage} storage
   * @returns {T | null}
   */
  #from(storage) {
    try {
      return JSON.parse(storage().getItem(this.key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {T} value
   * @param {boolean} isNews Without news, an old tab must not replace what a newer one has saved.
   */
  write(value, isNews = true) {
    try {
      for (const storage of isNews ? [sessionStorage, localStorage] : [sessionStorage])
        storage.setItem(this.key, JSON.stringify(value));
    } catch {
      // Storage may be full or forbidden, and the app works without it.
    }
  }
}
