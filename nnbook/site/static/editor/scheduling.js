// Defers the editors and the reader's worker, so that the figures' start has the CPU and the network.
import { LOAD_ERROR_MESSAGE } from "./notebook.js";

const FIGURE_TIMEOUT_MS = 30_000;
const POLL_INTERVAL_MS = 200;

const sleep = (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs));

async function waitForFigures() {
  await window.nnbook.widgetManager.catch(() => {});
  while (document.querySelector('.nnbook-live[data-state="loading"]'))
    await sleep(POLL_INTERVAL_MS);
}

// Calls `callback(cell)` when a cell's element is within `rootMargin` of the viewport.
function observeCells(cells, rootMargin, callback) {
  const cellsByElement = new Map(cells.map((cell) => [cell.element, cell]));
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (!isIntersecting) continue;
        observer.unobserve(target);
        callback(cellsByElement.get(target));
      }
    },
    { rootMargin },
  );
  for (const { element } of cells) observer.observe(element);
}

async function mountEditor({ controls }) {
  const module = await import("./code-editor.js").catch(() =>
    controls.setStatus(LOAD_ERROR_MESSAGE),
  );
  if (module) controls.mountEditor(module.CodeEditor);
}

export async function scheduleStartup({ editableCells, session }) {
  // A visible cell gets its editor at once. The focus in a cell starts Python at once.
  observeCells(editableCells, "0px", mountEditor);
  for (const cell of editableCells) {
    cell.element.querySelector(".cell_input").addEventListener("focusin", () => session.start());
    cell.element
      .querySelector(".nnbook-toolbar")
      .addEventListener("focusin", () => session.start());
  }
  await Promise.race([waitForFigures(), sleep(FIGURE_TIMEOUT_MS)]);
  observeCells(
    editableCells.filter(({ exercise }) => exercise),
    "200px",
    () => session.start(),
  );
  // One task for each editor keeps the sliders responsive.
  for (const cell of editableCells) {
    await mountEditor(cell);
    if (!document.hidden) await sleep(0);
  }
}
