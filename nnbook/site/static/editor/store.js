// Persists entries in localStorage, one item per cell, so that tabs do not overwrite each other.
// Dispatches "change" after a write in any tab. `event.detail` is the key, or null for all keys.
import {
  addVersion,
  createEntry,
  findInvalidField,
  getEntryKey,
  isEmptyEntry,
  mergeEntries,
} from "./entry.js";

const CONSEQUENCE = "so your latest work is not saved. Export it before you leave this page.";
const FULL_MESSAGE = `This browser's storage is full, ${CONSEQUENCE}`;
const BLOCKED_MESSAGE = `This browser's storage is blocked, ${CONSEQUENCE}`;

// An unparsable item is kept as a version, so that the next write does not destroy it.
function parseItem(key, text) {
  try {
    const entry = JSON.parse(text);
    if (!findInvalidField(entry) && getEntryKey(entry) === key) return entry;
  } catch {
    // Invalid JSON is recovered below.
  }
  const identity = key.match(/^(?:exercise:(?<exercise>.+)|cell:(?<chapter>.*)\/(?<cell_id>.*))$/s);
  const entry = createEntry(identity?.groups ?? {});
  return addVersion(entry, { ...entry, source: text, is_imported: true }, "damaged");
}

export class WorkStore extends EventTarget {
  #prefix;
  // Writes that localStorage has rejected: key -> {entry, baseText}, the item that it replaces.
  #pendingWrites = new Map();
  errorMessage = "";

  // `basePath` is the book's URL path. It separates the copies of the book on one origin.
  constructor(basePath) {
    super();
    this.#prefix = `nnbook.work.v1:${basePath}#`;
    addEventListener("storage", ({ key }) => {
      if (key === null) this.#dispatchChange(null);
      else if (key.startsWith(this.#prefix)) this.#dispatchChange(key.slice(this.#prefix.length));
    });
    // A page in the back/forward cache receives no storage events.
    addEventListener("pageshow", ({ persisted }) => persisted && this.#dispatchChange(null));
    addEventListener("beforeunload", (event) => {
      this.#flushWrites();
      if (this.#pendingWrites.size) event.preventDefault();
    });
  }

  getEntry(key) {
    if (this.#pendingWrites.has(key)) return this.#pendingWrites.get(key).entry;
    const text = this.#readItem(key);
    return text === null ? null : parseItem(key, text);
  }

  listEntries() {
    const keys = new Set([...this.#listStoredKeys(), ...this.#pendingWrites.keys()]);
    const entries = [...keys].sort().map((key) => this.getEntry(key));
    return entries.filter((entry) => entry && !isEmptyEntry(entry));
  }

  isSaved(key) {
    return !this.#pendingWrites.has(key);
  }

  saveEntries(entries) {
    for (const entry of entries) {
      const key = getEntryKey(entry);
      const { baseText } = this.#pendingWrites.get(key) ?? { baseText: this.#readItem(key) };
      this.#pendingWrites.set(key, { entry, baseText });
    }
    const isSingleKey = this.#pendingWrites.size === 1 && entries.length === 1;
    this.#flushWrites();
    this.#dispatchChange(isSingleKey ? getEntryKey(entries[0]) : null);
  }

  deleteEntry({ chapter, cell_id, exercise }) {
    this.saveEntries([createEntry({ chapter, cell_id, exercise })]);
  }

  #flushWrites() {
    this.errorMessage = "";
    // Deletions go first, because they free quota.
    const getRank = ([, { entry }]) => (isEmptyEntry(entry) ? 0 : 1);
    for (const [key, write] of [...this.#pendingWrites].sort((a, b) => getRank(a) - getRank(b))) {
      const text = this.#readItem(key);
      const hasConflict = text !== null && text !== write.baseText;
      const entry = hasConflict
        ? mergeEntries(write.entry, parseItem(key, text), "tab")
        : write.entry;
      try {
        if (isEmptyEntry(entry)) localStorage.removeItem(this.#prefix + key);
        else localStorage.setItem(this.#prefix + key, JSON.stringify(entry));
        this.#pendingWrites.delete(key);
      } catch (error) {
        if (isEmptyEntry(entry)) this.#pendingWrites.delete(key);
        else
          this.errorMessage = error.name === "QuotaExceededError" ? FULL_MESSAGE : BLOCKED_MESSAGE;
      }
    }
  }

  // Blocked storage reads as empty. The first write reports the error.
  #readItem(key) {
    try {
      return localStorage.getItem(this.#prefix + key);
    } catch {
      return null;
    }
  }

  #listStoredKeys() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      return keys.map((key) => key.slice(this.#prefix.length));
    } catch {
      return [];
    }
  }

  #dispatchChange(key) {
    this.dispatchEvent(new CustomEvent("change", { detail: key }));
  }
}
