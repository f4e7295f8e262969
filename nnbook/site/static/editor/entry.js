// An entry is the reader's work on one cell. docs/stored-work.md describes the fields.
// These functions are pure: each returns a new entry.

const isString = (value) => typeof value === "string";
const isOptionalString = (value) => value === null || isString(value);
const isTimestamp = (value) => isString(value) && !Number.isNaN(Date.parse(value));

const VERSION_VALIDATORS = { source: isString, reason: isString, updated_at: isTimestamp };
const ENTRY_VALIDATORS = {
  chapter: isString,
  cell_id: isString,
  exercise: isOptionalString,
  source: isOptionalString,
  original_source: isString,
  passed_source: isOptionalString,
  updated_at: isTimestamp,
  versions: (versions) =>
    Array.isArray(versions) &&
    versions.every((item) => !findInvalidField(item, VERSION_VALIDATORS)),
};

// Returns the name of the first missing or invalid field, or undefined.
export function findInvalidField(value, validators = ENTRY_VALIDATORS) {
  return Object.keys(validators).find((name) => !validators[name](value?.[name]));
}

function pickFields(value, validators) {
  return Object.fromEntries(Object.keys(validators).map((name) => [name, value[name]]));
}

// Keeps only the fields of the export format, without `is_imported` and `has_passed_locally`.
export function pickExportedFields(entry) {
  const versions = entry.versions.map((version) => pickFields(version, VERSION_VALIDATORS));
  return { ...pickFields(entry, ENTRY_VALIDATORS), versions };
}

// An exercise is keyed by its ID, which is stable when its cell is replaced or moved.
export function getEntryKey({ chapter, cell_id, exercise }) {
  return exercise ? `exercise:${exercise}` : `cell:${chapter}/${cell_id}`;
}

export function createEntry({ chapter = "", cell_id = "", exercise = null, original_source = "" }) {
  return {
    chapter,
    cell_id,
    exercise,
    source: null,
    original_source,
    passed_source: null,
    updated_at: new Date().toISOString(),
    versions: [],
    is_imported: false,
  };
}

export function isEmptyEntry(entry) {
  return entry.source === null && entry.passed_source === null && entry.versions.length === 0;
}

// Appends a version, unless `source` is null. A version with the same source is replaced.
export function addVersion(entry, { source, updated_at, is_imported }, reason) {
  if (source === null) return entry;
  const versions = entry.versions.filter((version) => version.source !== source);
  return { ...entry, versions: [...versions, { source, reason, updated_at, is_imported }] };
}

// Sets the current source, and keeps the previous one as a version.
export function replaceSource(entry, { source, is_imported = false }, reason) {
  const versions = addVersion(entry, entry, reason).versions.filter(
    (item) => item.source !== source,
  );
  return { ...entry, source, is_imported, versions, updated_at: new Date().toISOString() };
}

// Returns the union of two entries of one cell. The newer source is current, and the other becomes
// a version: the local one with reason "replaced", the incoming one with `incomingReason`.
export function mergeEntries(local, incoming, incomingReason) {
  let merged = local;
  if (incoming.source !== null && incoming.source !== local.source) {
    const isNewer = Date.parse(incoming.updated_at) > Date.parse(local.updated_at);
    if (local.source === null || isNewer) {
      const { updated_at, original_source } = incoming;
      merged = { ...replaceSource(local, incoming, "replaced"), updated_at, original_source };
    } else {
      merged = addVersion(local, incoming, incomingReason);
    }
  }
  merged = { ...merged, passed_source: local.passed_source ?? incoming.passed_source };
  const passedVersion = { ...incoming, source: incoming.passed_source, reason: "passed" };
  for (const version of [...incoming.versions, passedVersion]) {
    const knownSources = [merged, ...merged.versions].map(({ source }) => source);
    if (![...knownSources, merged.passed_source].includes(version.source)) {
      merged = addVersion(merged, version, version.reason);
    }
  }
  return merged;
}
