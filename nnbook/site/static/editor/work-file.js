// Exports and imports the reader's work as one JSON file. docs/stored-work.md has the format.
import { createElement } from "./dom.js";
import { findInvalidField, getEntryKey, mergeEntries, pickExportedFields } from "./entry.js";

const FORMAT_NAME = "nnbook-work";
const FORMAT_VERSION = 1;
const MAX_FILE_MEGABYTES = 20;
const REVOKE_DELAY_MS = 60_000;

export function exportWork(store) {
  const exported_at = new Date().toISOString();
  const entries = store.listEntries().map(pickExportedFields);
  const content = { format: FORMAT_NAME, version: FORMAT_VERSION, exported_at, entries };
  const blob = new Blob([`${JSON.stringify(content, null, 2)}\n`], { type: "application/json" });
  const href = URL.createObjectURL(blob);
  createElement("a", { href, download: `nnbook-work-${exported_at.slice(0, 10)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}

async function readEntries(file) {
  if (file.size > MAX_FILE_MEGABYTES * 1e6) {
    throw new Error(
      `It is larger than ${MAX_FILE_MEGABYTES} MB, so it is not an export of this book.`,
    );
  }
  const text = await file.text();
  let content;
  try {
    content = JSON.parse(text);
  } catch {
    throw new Error("It is damaged, or is not an export of this book: it is not valid JSON.");
  }
  if (content?.format !== FORMAT_NAME) throw new Error("It is not an export of this book.");
  const { version, entries } = content;
  if (Number.isInteger(version) && version > FORMAT_VERSION) {
    throw new Error(
      `It comes from a newer edition of the book: its format version is ${version}, and this ` +
        `edition reads version ${FORMAT_VERSION}. Import it in the newer edition.`,
    );
  }
  if (version !== FORMAT_VERSION)
    throw new Error('It is damaged: "version" is missing or invalid.');
  if (!Array.isArray(entries)) throw new Error('It is damaged: "entries" is not a list.');
  for (const [index, entry] of entries.entries()) {
    const field = findInvalidField(entry);
    if (field)
      throw new Error(`It is damaged: "${field}" of entry ${index + 1} is missing or invalid.`);
  }
  return entries.map(pickExportedFields);
}

// The editor uses "\n" only, and compares sources as strings.
const normalizeNewlines = (source) => source?.replace(/\r\n?/g, "\n") ?? null;

function markAsImported(item) {
  return { ...item, source: normalizeNewlines(item.source), is_imported: true };
}

// Merges `file` into `store`. An invalid file throws before anything is written.
export async function importWork(store, file) {
  const mergedEntries = new Map();
  let conflictCount = 0;
  for (const entry of await readEntries(file)) {
    const incoming = { ...markAsImported(entry), versions: entry.versions.map(markAsImported) };
    const key = getEntryKey(incoming);
    const local = mergedEntries.get(key) ?? store.getEntry(key);
    const sources = [local?.source ?? null, incoming.source];
    if (!sources.includes(null) && sources[0] !== sources[1]) conflictCount++;
    mergedEntries.set(key, local ? mergeEntries(local, incoming, "imported") : incoming);
  }
  store.saveEntries([...mergedEntries.values()]);
  return { entryCount: mergedEntries.size, conflictCount };
}
