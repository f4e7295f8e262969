// The reader's work on one cell of this page: its stored entry, and the operations on it.
import { addVersion, createEntry, getEntryKey, replaceSource } from "./entry.js";

export class CellWork {
  #store;
  #identity;
  bookSource;
  key;
  entry;

  // `cell` is an item of the page's notebook data.
  constructor(store, chapter, cell) {
    this.#store = store;
    this.#identity = { chapter, cell_id: cell.id, exercise: cell.exercise ?? null };
    this.bookSource = cell.source;
    this.key = getEntryKey(this.#identity);
    this.reload();
  }

  // The source in the editor.
  get source() {
    return this.entry.source ?? this.bookSource;
  }

  // True for imported code that the reader has neither run nor edited.
  get isUntrusted() {
    return Boolean(this.entry.is_imported) && this.source !== this.bookSource;
  }

  // The source that may be executed.
  get trustedSource() {
    return this.isUntrusted ? this.bookSource : this.source;
  }

  get hasBookSourceChanged() {
    return this.source !== this.bookSource && this.entry.original_source !== this.bookSource;
  }

  // The version that the last Reset replaced, until the next edit.
  get resetVersion() {
    const version = this.entry.versions.at(-1);
    return this.entry.source === null && version?.reason === "reset" ? version : null;
  }

  reload() {
    this.entry = this.#store.getEntry(this.key) ?? createEntry(this.#identity);
  }

  editSource(source) {
    const previousSource = this.entry.source;
    this.#updateEntry((entry) => ({
      // The stored source differs if this tab has missed another tab's storage event.
      ...(entry.source === previousSource ? entry : addVersion(entry, entry, "tab")),
      source: source === this.bookSource ? null : source,
      is_imported: false,
      updated_at: new Date().toISOString(),
    }));
  }

  resetSource() {
    this.#updateEntry((entry) => replaceSource(entry, { source: null }, "reset"));
  }

  restoreVersion(version) {
    this.#updateEntry((entry) => replaceSource(entry, version, "replaced"));
  }

  trustSource() {
    if (!this.isUntrusted) return;
    const { source } = this.entry;
    this.#updateEntry((entry) =>
      entry.source === source ? { ...entry, is_imported: false } : entry,
    );
  }

  acknowledgeBookSource() {
    this.#updateEntry((entry) => ({ ...entry, original_source: this.bookSource }));
  }

  recordPass(source) {
    this.#updateEntry((entry) => ({ ...entry, passed_source: source, has_passed_locally: true }));
  }

  // Reads the entry again before the write, because another tab may have changed it.
  #updateEntry(transform) {
    this.reload();
    const original_source =
      this.entry.source === null ? this.bookSource : this.entry.original_source;
    this.#store.saveEntries([transform({ ...this.entry, ...this.#identity, original_source })]);
  }
}
