// Renders the sources that an entry holds besides its current one.
import { createButton, createElement } from "./dom.js";

const REASON_LABELS = new Map([
  ["reset", "Before Reset"],
  ["replaced", "Replaced by another version"],
  ["imported", "From an imported file"],
  ["tab", "From another tab"],
  ["passed", "Passed the check"],
  ["damaged", "Recovered from damaged storage"],
]);

// Returns the versions, newest first, after the source that passed if it is not among them.
export function listVersions(entry) {
  const versions = entry.versions.toReversed();
  if (entry.passed_source === null) return versions;
  if ([entry, ...versions].some(({ source }) => source === entry.passed_source)) return versions;
  const is_imported = !entry.has_passed_locally;
  return [{ source: entry.passed_source, reason: "passed", is_imported }, ...versions];
}

export function renderSource(source) {
  return createElement("pre", { class: "nnbook-source" }, source);
}

export function renderVersion(version, onRestore) {
  const label = REASON_LABELS.get(version.reason) ?? "Earlier version";
  const time = version.updated_at && ` (edited ${new Date(version.updated_at).toLocaleString()})`;
  return createElement(
    "div",
    { class: "nnbook-version" },
    createElement(
      "p",
      {},
      label,
      time,
      onRestore && createButton("Restore", () => onRestore(version)),
    ),
    renderSource(version.source),
  );
}
