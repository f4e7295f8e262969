// The "Your work" dialog: export, import, and every stored source, including those of removed cells.
import { createButton, createElement, formatCount, setText } from "./dom.js";
import { getEntryKey } from "./entry.js";
import { countPassed } from "./progress.js";
import { listVersions, renderSource, renderVersion } from "./versions.js";
import { exportWork, importWork } from "./work-file.js";

export class WorkDialog {
  #store;
  #chapters;
  #isOrphan;
  #dialog;
  #summary = createElement("p");
  #status = createElement("p", { role: "status" });
  #importError = createElement("p", { role: "alert", class: "nnbook-alert" });
  #storeError = createElement("p", { role: "alert", class: "nnbook-alert" });
  #entryList = createElement("div");
  exerciseIds = null;

  // `isOrphan(entry)` is true if the entry's cell is known to be absent from this edition.
  constructor(store, chapters, isOrphan) {
    this.#store = store;
    this.#chapters = chapters;
    this.#isOrphan = isOrphan;
    store.addEventListener("change", () => this.#dialog?.open && this.#render());
  }

  open() {
    this.#dialog ??= this.#createDialog();
    this.#status.textContent = this.#importError.textContent = "";
    this.#render();
    this.#dialog.showModal();
  }

  #createDialog() {
    const fileInput = createElement("input", { type: "file", accept: ".json", hidden: "" });
    fileInput.addEventListener("change", async () => {
      if (fileInput.files.length) await this.#importFile(fileInput.files[0]);
      fileInput.value = ""; // otherwise selecting the same file again fires no event
    });
    const dialog = createElement(
      "dialog",
      { class: "nnbook-work mathjax_ignore", "aria-labelledby": "nnbook-work-title" },
      createElement(
        "div",
        { class: "nnbook-work-header" },
        createElement("h2", { id: "nnbook-work-title" }, "Your work"),
        createButton("Close", () => dialog.close()),
      ),
      this.#summary,
      createElement(
        "p",
        {},
        "Your code is saved in this browser only. Export it to keep a copy, to hand it in, or to " +
          "continue on another device. An import adds to what is here.",
      ),
      createElement(
        "div",
        { class: "nnbook-toolbar" },
        createButton("Export", () => exportWork(this.#store), "nnbook-primary"),
        createButton("Import", () => fileInput.click()),
        fileInput,
      ),
      this.#status,
      this.#importError,
      this.#storeError,
      this.#entryList,
    );
    // The theme's single-key shortcuts would navigate away.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    document.body.append(dialog);
    return dialog;
  }

  async #importFile(file) {
    this.#status.textContent = this.#importError.textContent = "";
    try {
      const { entryCount, conflictCount } = await importWork(this.#store, file);
      const conflictMessage =
        ` ${formatCount(conflictCount, "cell")} already had different code here. The newer code is ` +
        'in the editor, and the older is under "Earlier versions".';
      this.#status.textContent =
        `Imported ${formatCount(entryCount, "cell")}.${conflictCount ? conflictMessage : ""} ` +
        "Imported code runs only after you run or edit it.";
    } catch (error) {
      this.#importError.textContent = `${file.name} was not imported. ${error.message} Your work is unchanged.`;
    }
  }

  #render() {
    if (this.exerciseIds) {
      const passedCount = countPassed(this.#store, this.exerciseIds);
      const total = formatCount(this.exerciseIds.length, "coding exercise");
      setText(this.#summary, `You have passed ${passedCount} of ${total}.`);
    }
    setText(this.#storeError, this.#store.errorMessage);
    const expandedElements = this.#entryList.querySelectorAll("details[open]");
    const expandedKeys = new Set([...expandedElements].map((element) => element.dataset.key));
    const entriesByChapter = Map.groupBy(this.#store.listEntries(), ({ chapter }) => chapter);
    this.#entryList.replaceChildren();
    for (const name of new Set([...this.#chapters.keys(), ...entriesByChapter.keys()])) {
      if (!entriesByChapter.has(name)) continue;
      const chapter = this.#chapters.get(name);
      const title = chapter
        ? createElement("a", { href: chapter.url }, chapter.title)
        : name || "Other";
      this.#entryList.append(createElement("h3", {}, title));
      for (const entry of entriesByChapter.get(name)) {
        this.#entryList.append(this.#renderEntry(entry, expandedKeys.has(getEntryKey(entry))));
      }
    }
  }

  #renderEntry(entry, isExpanded) {
    const firstLine = (entry.original_source || entry.cell_id).trim().split("\n")[0].slice(0, 60);
    const name = entry.exercise ?? firstLine;
    const deleteEntry = () => {
      if (!confirm(`Delete your work on "${name}" from this browser? This cannot be undone.`))
        return;
      this.#store.deleteEntry(entry);
      this.#dialog.querySelector("button").focus();
    };
    const details = createElement(
      "details",
      { "data-key": getEntryKey(entry) },
      createElement(
        "summary",
        {},
        entry.exercise ? "Exercise " : "Cell ",
        createElement("code", {}, name),
        entry.passed_source !== null && " · passed",
        this.#isOrphan(entry) && " · not in this edition",
      ),
      entry.source !== null && renderSource(entry.source),
      ...listVersions(entry).map((version) => renderVersion(version)),
      createButton("Delete", deleteEntry),
    );
    details.open = isExpanded;
    return details;
  }
}
