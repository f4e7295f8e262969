// The entry point: stored work and progress on every page, and the editors on a chapter's page.
import { createButton, createElement, formatCount } from "./dom.js";
import { getEntryKey } from "./entry.js";
import { Notebook } from "./notebook.js";
import { displayProgress, fetchExerciseIds, findChapters } from "./progress.js";
import { scheduleStartup } from "./scheduling.js";
import { WorkStore } from "./store.js";
import { WorkDialog } from "./work-dialog.js";

const baseUrl = new URL("../..", import.meta.url);
const store = new WorkStore(baseUrl.pathname);
const chapters = findChapters();
const notebookData = JSON.parse(document.getElementById("nnbook-notebook")?.textContent ?? "null");
const notebook = notebookData && new Notebook(store, notebookData);
const editableKeys = new Set(notebook?.editableCells.map(({ work }) => work.key));
const dialog = new WorkDialog(store, chapters, isOrphan);

function isOrphan(entry) {
  if (editableKeys.has(getEntryKey(entry))) return false;
  if (entry.exercise) return dialog.exerciseIds?.includes(entry.exercise) === false;
  return entry.chapter === notebookData?.chapter || !chapters.has(entry.chapter);
}

// Points to the work on this chapter's cells that this edition no longer has.
function displayOrphanNotice() {
  const notice = createElement("p", { class: "nnbook-notice nnbook-orphan-notice" });
  document.querySelector("article h1")?.after(notice);
  const updateNotice = () => {
    const orphans = store
      .listEntries()
      .filter((entry) => entry.chapter === notebookData.chapter && isOrphan(entry));
    notice.hidden = orphans.length === 0;
    notice.replaceChildren();
    if (notice.hidden) return;
    notice.append(
      `You edited ${formatCount(orphans.length, "cell")} that this edition of the chapter no longer has. Your code is kept.`,
      createButton("Show it", () => dialog.open()),
    );
  };
  updateNotice();
  store.addEventListener("change", ({ detail: key }) => editableKeys.has(key) || updateNotice());
}

const buttonContainer =
  document.querySelector(".article-header-buttons") ?? document.querySelector("article");
buttonContainer?.prepend(createButton("Your work", () => dialog.open(), "nnbook-work-button"));
if (notebook) scheduleStartup(notebook);

const exerciseIdsByChapter = await fetchExerciseIds(baseUrl);
if (exerciseIdsByChapter) {
  dialog.exerciseIds = [...exerciseIdsByChapter.values()].flat();
  displayProgress(store, chapters, exerciseIdsByChapter);
}
if (notebook) displayOrphanNotice();
