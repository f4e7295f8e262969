// Connects the page's code cells to the store and the session: the run queue, and stale outputs.
import { CellControls } from "./cell-controls.js";
import { CellOutput } from "./cell-output.js";
import { CellWork } from "./cell-work.js";
import { createElement } from "./dom.js";
import { Session } from "./session.js";

const EDITABLE_STALE_MESSAGE =
  "Out of date: the code has changed since this output. Run this cell to update it.";
const EXERCISE_STALE_MESSAGE = "Out of date: the code has changed since this check.";
const STATIC_STALE_MESSAGE =
  "Out of date: this output comes from the book's code, without your edits.";
export const LOAD_ERROR_MESSAGE =
  "The editor could not be loaded. Check your network connection, and reload the page.";

const findError = (outputs) => outputs.find(({ type }) => type === "error");

// An answer pasted over the whole cell is still graded: the stub's `check` call is appended to it.
function appendCheckCall(source, stub) {
  if (/^[^#\n]*\bcheck\s*\(/m.test(source)) return source;
  return `${source}\n${stub.slice(stub.search(/^check\(/m))}`;
}

function describeFailure(error) {
  if (error.name === "AbortError") return "Stopped. Your code is kept.";
  if (error.name === "PythonLoadError") return `${error.message} Then try again.`;
  if (error.name.startsWith("Python")) return `${error.message} The next run restarts Python.`;
  return LOAD_ERROR_MESSAGE;
}

export class Notebook {
  // Cell ID -> the cell's data and {element, work, controls, output, outputSignature, isInvalidated}.
  // A cell that is not shown has no `element` or `output`. Only an editable one has `work` and `controls`.
  #cells = new Map();
  #queue = [];
  session;
  editableCells = [];

  constructor(store, notebookData) {
    this.session = new Session(notebookData);
    for (const data of notebookData.cells) {
      const element = document.querySelector(`.cell[data-cell-id="${CSS.escape(data.id)}"]`);
      const cell = { ...data, element, isInvalidated: false };
      this.#cells.set(cell.id, cell);
      if (cell.is_editable && element?.querySelector(".cell_input pre")) {
        this.#addControls(cell, store, notebookData.chapter);
      } else if (element?.querySelector(".cell_output")) {
        cell.output = new CellOutput(element, STATIC_STALE_MESSAGE);
      }
    }
    for (const cell of this.#cells.values())
      cell.outputSignature = this.#computeSignature(cell, {});
    this.#markStaleOutputs();
    store.addEventListener("change", ({ detail: key }) => {
      for (const { work, controls } of this.editableCells) {
        if (key !== null && key !== work.key) continue;
        work.reload();
        controls.render();
      }
      this.#markStaleOutputs();
    });
  }

  #addControls(cell, store, chapter) {
    this.editableCells.push(cell);
    cell.work = new CellWork(store, chapter, cell);
    cell.controls = new CellControls({
      store,
      work: cell.work,
      cellElement: cell.element,
      label: cell.exercise
        ? `Python code of exercise ${cell.exercise}`
        : `Python code of cell ${this.editableCells.length}`,
      onRun: () => this.#enqueueCell(cell),
      onStop: () => this.#stopCells(),
      onReset: () => this.#restoreStaticOutput(cell),
      onUpdate: () =>
        this.#findStaleDependents(cell).forEach((dependent) => this.#enqueueCell(dependent)),
    });
    cell.output = new CellOutput(
      cell.element,
      cell.exercise ? EXERCISE_STALE_MESSAGE : EDITABLE_STALE_MESSAGE,
    );
  }

  // Maps the ID of each edited cell to its source. Untrusted imported code is left out.
  #getEditedSources() {
    const editedCells = this.editableCells.filter(
      ({ work, source }) => work.trustedSource !== source,
    );
    return Object.fromEntries(editedCells.map(({ id, work }) => [id, work.trustedSource]));
  }

  // Identifies the code behind a cell's output: its own source and those of its dependencies.
  #computeSignature(cell, sourcesById, ownSource = sourcesById[cell.id] ?? cell.source) {
    return JSON.stringify([ownSource, ...cell.dependencies.map((id) => sourcesById[id] ?? null)]);
  }

  #markStaleOutputs() {
    const sourcesById = this.#getEditedSources();
    const hasEdits = Object.keys(sourcesById).length > 0;
    for (const cell of this.#cells.values()) {
      if (!cell.output) continue;
      const hasChanged =
        cell.outputSignature !== this.#computeSignature(cell, sourcesById, cell.work?.source);
      const isInvalidated = cell.isInvalidated && (cell.output.hasRun || hasEdits);
      cell.output.setStale(hasChanged || isInvalidated);
    }
    for (const cell of this.editableCells) {
      const isEdited = cell.id in sourcesById;
      cell.controls.setStaleDependentCount(isEdited ? this.#findStaleDependents(cell).length : 0);
    }
  }

  // Excludes imported code, which only its own Run button may start.
  #findStaleDependents({ id }) {
    return this.editableCells.filter(
      ({ dependencies, output, work }) =>
        dependencies.includes(id) && output.isStale && !work.isUntrusted,
    );
  }

  // Signatures compare whole cells, along the book's dependencies. The session compares statements,
  // and also sees the dependencies that an edit adds, so its result overrides them.
  #applyStaleIds(staleIds, sourcesById) {
    for (const cell of this.#cells.values()) {
      if (!cell.output) continue;
      // After Stop or Reset, the session is wrong about which output the page displays.
      const { hasRun } = cell.output;
      const isTracked =
        hasRun === this.session.reportedCellIds.has(cell.id) && (hasRun || cell.has_output);
      cell.isInvalidated = isTracked && staleIds.includes(cell.id);
      if (isTracked && !cell.isInvalidated)
        cell.outputSignature = this.#computeSignature(cell, sourcesById);
    }
  }

  #restoreStaticOutput(cell) {
    cell.output.restoreStaticOutput();
    cell.isInvalidated = false;
    cell.outputSignature = this.#computeSignature(cell, {});
    if (!this.#queue.includes(cell)) cell.controls.setStatus("");
    this.#markStaleOutputs();
  }

  async #enqueueCell(cell) {
    cell.work.trustSource();
    // The head of the queue is running, possibly with an older source, so it may be queued again.
    if (this.#queue.includes(cell, 1)) return;
    const queue = this.#queue;
    cell.controls.setRunning(true);
    if (!queue.includes(cell)) cell.controls.setStatus("Waiting for another cell…");
    if (queue.push(cell) > 1) return;
    // `#stopCells` empties and replaces the queue, which ends this loop.
    while (queue.length) {
      const [currentCell] = queue;
      const status = await this.#runCell(currentCell, queue).catch(describeFailure);
      if (queue !== this.#queue) return;
      queue.shift();
      currentCell.controls.setRunning(queue.includes(currentCell));
      currentCell.controls.setStatus(status);
    }
  }

  #stopCells() {
    for (const { controls } of this.#queue.splice(0)) {
      controls.setRunning(false);
      controls.setStatus(describeFailure({ name: "AbortError" }));
    }
    this.#queue = [];
    this.session.terminate();
  }

  // Runs `cell`, displays the outputs, and returns the status message.
  async #runCell(cell, queue) {
    if (!this.session.isReady) cell.controls.setStatus("Loading Python…");
    const [{ renderOutput }] = await Promise.all([import("./outputs.js"), this.session.start()]);
    if (queue !== this.#queue) return "";
    cell.controls.setStatus("Running…");
    const sourcesById = this.#getEditedSources();
    const runnableSources = { ...sourcesById };
    for (const { id, exercise, source } of this.editableCells) {
      if (exercise && id in sourcesById)
        runnableSources[id] = appendCheckCall(sourcesById[id], source);
    }
    const result = await this.session.runCell(cell.id, runnableSources);

    let failedDependency;
    for (const { id, outputs } of result.cells) {
      const executedCell = this.#cells.get(id);
      if (executedCell !== cell && findError(outputs)) failedDependency ??= executedCell;
      if (executedCell.controls)
        this.#displayOutputs(
          executedCell,
          outputs,
          sourcesById,
          renderOutput,
          executedCell === cell,
        );
    }
    if (failedDependency?.controls) this.#linkFailedDependency(cell, failedDependency);
    this.#applyStaleIds(result.stale, sourcesById);
    this.#markStaleOutputs();

    const outputs = result.cells.find(({ id }) => id === cell.id)?.outputs ?? [];
    const verdict = outputs.findLast(
      ({ type, exercise }) => type === "verdict" && exercise === cell.exercise,
    );
    if (verdict?.status === "right") cell.work.recordPass(sourcesById[cell.id] ?? cell.source);
    if (findError(outputs)) return "Failed.";
    if (cell.exercise && !verdict)
      return `No verdict: the code must call check("${cell.exercise}", …).`;
    const hasSkippedImport = cell.dependencies.some((id) => this.#cells.get(id)?.work?.isUntrusted);
    return hasSkippedImport
      ? "Done, without the imported code above that you have not run."
      : "Done.";
  }

  #displayOutputs(cell, outputs, sourcesById, renderOutput, isRequested) {
    const signature = this.#computeSignature(cell, sourcesById);
    const error = findError(outputs);
    // A dependency that reproduces the book's output keeps it, which avoids a layout shift.
    if (!isRequested && !error && !cell.output.hasRun && signature === cell.outputSignature) return;
    const source = sourcesById[cell.id] ?? cell.source;
    if (error?.line > source.split("\n").length) error.line = null; // not a line of the editor
    cell.outputSignature = signature;
    cell.output.display(outputs.map(renderOutput), isRequested);
    if (cell.element.contains(document.activeElement)) cell.output.reveal();
    cell.controls.markErrorLine(source === cell.work.source ? (error?.line ?? null) : null);
  }

  #linkFailedDependency(cell, dependency) {
    dependency.element.id ||= `cell-${dependency.id}`;
    const link = createElement(
      "a",
      { href: `#${dependency.element.id}` },
      "Go to the cell that failed",
    );
    cell.element.querySelector(".nnbook-cell-error")?.append(link);
  }
}
