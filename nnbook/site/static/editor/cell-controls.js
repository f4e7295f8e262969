// The editor, buttons and notices of an editable cell.
import { createButton, createElement, formatCount, setText } from "./dom.js";
import { listVersions, renderVersion } from "./versions.js";
import { exportWork } from "./work-file.js";

const KEYBOARD_HELP = "Shift+Enter runs the code. Ctrl+] and Ctrl+[ indent. Tab leaves the editor.";
const IMPORTED_MESSAGE =
  "This code was imported. Read it before you run it. Until you run or edit it, other cells use " +
  "the book's code in its place.";
const EDITION_MESSAGE =
  "The book's code for this cell has changed since you edited it. Reset shows the new code, and " +
  "keeps yours as an earlier version.";

export class CellControls {
  #store;
  #work;
  #label;
  #onRun;
  #onReset;
  #cellElement;
  #editor = null;
  // The static listing stands in for the editor until it is mounted, and in print.
  #listing;
  #bookListingNodes;
  #versionsJson = "[]";
  #host = createElement("div", { class: "nnbook-editor mathjax_ignore" });
  #status = createElement("span", { class: "nnbook-run-status", role: "status" });
  #passedBadge = createElement("span", { class: "nnbook-passed" }, "✓ Passed");
  #storeAlert = createElement("p", { class: "nnbook-alert", role: "alert" });
  #importedNotice = createElement("p", { class: "nnbook-notice" }, IMPORTED_MESSAGE);
  #editionNotice;
  #versions = createElement("details", { class: "nnbook-versions" });
  #help;
  #runButton;
  #stopButton;
  #undoButton;
  #updateButton;

  constructor({ store, work, cellElement, label, onRun, onStop, onReset, onUpdate }) {
    this.#store = store;
    this.#work = work;
    this.#cellElement = cellElement;
    this.#label = label;
    this.#onRun = onRun;
    this.#onReset = onReset;
    this.#listing = cellElement.querySelector(".cell_input pre");
    this.#bookListingNodes = [...this.#listing.childNodes];
    this.#help = createElement(
      "span",
      { id: `nnbook-help-${work.entry.cell_id}`, hidden: "" },
      KEYBOARD_HELP,
    );
    this.#runButton = createButton(work.entry.exercise ? "Check" : "Run", onRun, "nnbook-primary");
    this.#runButton.title = "Shift+Enter";
    this.#stopButton = createButton("Stop", onStop);
    this.#stopButton.hidden = true;
    this.#undoButton = createButton("Undo", () => this.#restoreVersion(work.resetVersion));
    this.#updateButton = createButton("", onUpdate);
    const dismissButton = createButton("Dismiss", () => work.acknowledgeBookSource());
    this.#editionNotice = createElement(
      "p",
      { class: "nnbook-notice" },
      EDITION_MESSAGE,
      dismissButton,
    );
    const toolbar = createElement(
      "div",
      { class: "nnbook-toolbar", role: "group", "aria-label": label },
      this.#runButton,
      createButton("Reset", () => this.#resetSource()),
      this.#undoButton,
      this.#updateButton,
      this.#stopButton,
      this.#createIndentButton("⇤", "Outdent", () => this.#editor?.outdentSelection()),
      this.#createIndentButton("⇥", "Indent", () => this.#editor?.indentSelection()),
      this.#status,
      this.#passedBadge,
    );
    const notices = [this.#storeAlert, this.#importedNotice, this.#editionNotice, this.#versions];
    const input = cellElement.querySelector(".cell_input");
    input.append(this.#host);
    input.after(
      createElement(
        "div",
        { class: "nnbook-cell-controls mathjax_ignore" },
        toolbar,
        ...notices,
        this.#help,
      ),
    );
    this.render();
  }

  mountEditor(CodeEditor) {
    if (this.#editor) return;
    this.#editor = new CodeEditor({
      parent: this.#host,
      source: this.#work.source,
      label: this.#label,
      descriptionId: this.#help.id,
      onEdit: (source) => {
        if (!this.#cellElement.hasAttribute("data-running")) this.setStatus("");
        this.#work.editSource(source);
      },
      onRun: this.#onRun,
    });
    this.#cellElement.classList.add("nnbook-has-editor");
  }

  render() {
    const { source, bookSource, entry, key, isUntrusted } = this.#work;
    // Imported code stays out of the undo history: Ctrl+Z would count as an edit, and trust it.
    const isUndoable = !isUntrusted && this.#importedNotice.hidden;
    this.#editor?.setSource(source, isUndoable);
    this.#listing.replaceChildren(...(source === bookSource ? this.#bookListingNodes : [source]));
    this.#setVisible(this.#undoButton, this.#work.resetVersion !== null);
    this.#setVisible(this.#passedBadge, entry.passed_source !== null);
    this.#setVisible(this.#importedNotice, isUntrusted);
    this.#setVisible(this.#editionNotice, this.#work.hasBookSourceChanged);
    this.#renderVersions(listVersions(entry));
    if (this.#store.isSaved(key)) {
      this.#storeAlert.replaceChildren();
    } else if (!this.#storeAlert.hasChildNodes()) {
      this.#storeAlert.append(
        this.#store.errorMessage,
        createButton("Export", () => exportWork(this.#store)),
      );
    }
  }

  setRunning(isRunning) {
    this.#cellElement.toggleAttribute("data-running", isRunning);
    this.#setVisible(this.#stopButton, isRunning);
  }

  setStaleDependentCount(count) {
    setText(this.#updateButton, `Update ${formatCount(count, "output")} below`);
    this.#setVisible(this.#updateButton, count > 0);
  }

  setStatus(message) {
    setText(this.#status, message);
  }

  markErrorLine(lineNumber) {
    this.#editor?.markErrorLine(lineNumber);
  }

  // Touch keyboards have no key for indentation.
  #createIndentButton(symbol, label, onClick) {
    const button = createButton(symbol, onClick, "nnbook-touch-only");
    button.ariaLabel = label;
    button.addEventListener("mousedown", (event) => event.preventDefault()); // keep the keyboard open
    return button;
  }

  #resetSource() {
    if (this.#work.entry.source !== null) this.#work.resetSource();
    this.markErrorLine(null);
    this.#onReset();
  }

  #restoreVersion(version) {
    this.#work.restoreVersion(version);
    this.#runButton.focus();
  }

  // A hidden element loses the focus to the document, so the focus is moved first.
  #setVisible(element, isVisible) {
    if (!isVisible && element.contains(document.activeElement))
      this.#runButton.focus({ preventScroll: true });
    element.hidden = !isVisible;
  }

  #renderVersions(versions) {
    this.#versions.hidden = versions.length === 0;
    const versionsJson = JSON.stringify(versions);
    if (versionsJson === this.#versionsJson) return;
    this.#versionsJson = versionsJson;
    this.#versions.replaceChildren(
      createElement("summary", {}, `Earlier versions (${versions.length})`),
      ...versions.map((version) => renderVersion(version, () => this.#restoreVersion(version))),
    );
  }
}
