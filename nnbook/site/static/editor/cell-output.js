// The output area of a cell: the book's static output until the cell runs, and the stale marker.
import { createElement, setText } from "./dom.js";

// These outputs do not read the notebook's variables in the page.
const INDEPENDENT_OUTPUT_SELECTOR = ".nnbook-live, .nnbook-quiz, .widget-subarea, script";
const REVEAL_HEIGHT_PX = 120;

export class CellOutput {
  #cellElement;
  #hasStaticOutput;
  #staleMessage;
  #staleNote = createElement("p", { class: "nnbook-stale-note" });
  #container = createElement("div", { class: "nnbook-cell-output mathjax_ignore", role: "status" });

  constructor(cellElement, staleMessage) {
    this.#cellElement = cellElement;
    this.#staleMessage = staleMessage;
    const staticOutput = cellElement.querySelector(".cell_output");
    this.#hasStaticOutput = staticOutput?.querySelector(INDEPENDENT_OUTPUT_SELECTOR) === null;
    this.#container.ariaLive = "off";
    if (staticOutput) staticOutput.before(this.#staleNote, this.#container);
    else cellElement.append(this.#staleNote, this.#container);
  }

  get hasRun() {
    return this.#cellElement.classList.contains("nnbook-has-run");
  }

  get isStale() {
    return this.#cellElement.hasAttribute("data-stale");
  }

  // Screen readers announce the output only if `isAnnounced`, so that dependencies stay silent.
  display(elements, isAnnounced) {
    this.#container.ariaLive = isAnnounced ? "polite" : "off";
    this.#container.replaceChildren(...elements);
    this.#cellElement.classList.add("nnbook-has-run");
  }

  // Scrolls the output's first lines into view if they are just below the viewport.
  reveal() {
    const { top, height } = this.#container.getBoundingClientRect();
    const distance = top + Math.min(height, REVEAL_HEIGHT_PX) - innerHeight;
    if (height > 0 && distance > 0 && distance < 2 * REVEAL_HEIGHT_PX) scrollBy(0, distance);
  }

  restoreStaticOutput() {
    this.#container.replaceChildren();
    this.#cellElement.classList.remove("nnbook-has-run");
  }

  setStale(isStale) {
    const hasOutput = this.hasRun ? this.#container.hasChildNodes() : this.#hasStaticOutput;
    this.#cellElement.toggleAttribute("data-stale", isStale && hasOutput);
    setText(this.#staleNote, isStale && hasOutput ? this.#staleMessage : "");
  }
}
