// Corrects the ipywidgets controls of one figure, in Jupyter and in the built book alike.
const TAG_NAME = "nnbook-control-patch";

function updateAttributes(grid) {
  // A SelectionSlider makes its readout editable on each update, but ignores the typed text.
  for (const readout of grid.querySelectorAll(".nnbook-selection [contenteditable=true]")) {
    readout.contentEditable = "false";
  }
  for (const handle of grid.querySelectorAll(".noUi-handle")) {
    const getText = (query) => handle.closest(".widget-slider").querySelector(query).textContent;
    handle.setAttribute("aria-label", getText(".widget-label"));
    // The default is rounded to one decimal, and may be an exponent or an index.
    handle.setAttribute("aria-valuetext", getText(".widget-readout"));
  }
  for (const button of grid.querySelectorAll(".widget-toggle-buttons button")) {
    button.setAttribute("aria-pressed", button.classList.contains("mod-active"));
  }
}

// A readout formats a negative number with U+2212, but parses only a hyphen-minus.
function normalizeMinusSign({ key, target }) {
  if (key === "Enter" && target.matches(".widget-readout")) {
    target.textContent = target.textContent.replaceAll("−", "-");
  }
}

// A readout parses its text only on Enter. Unedited text is rounded, and must not be parsed.
const editedReadouts = new WeakSet();

function recordEdit({ target }) {
  if (target.matches(".widget-readout")) editedReadouts.add(target);
}

function commitEdit({ target }) {
  if (!editedReadouts.delete(target)) return;
  target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, bubbles: true }));
}

// noUiSlider's End key moves to the initial maximum, even after the maximum has changed.
function moveToMaximum({ key, target }) {
  const slider = target.closest(".noUi-target")?.noUiSlider;
  if (key === "End" && slider) slider.set(slider.options.range.max);
}

// A custom element, because a widget's view may be rendered before it is attached to its parent.
class ControlPatch extends HTMLElement {
  #observer;

  connectedCallback() {
    const grid = this.closest(".widget-gridbox");
    if (!grid) return;
    grid.addEventListener("keydown", normalizeMinusSign, { capture: true });
    grid.addEventListener("keydown", moveToMaximum);
    grid.addEventListener("input", recordEdit);
    grid.addEventListener("focusout", commitEdit);
    this.#observer = new MutationObserver(() => updateAttributes(grid));
    const attributeFilter = ["class", "contenteditable"];
    this.#observer.observe(grid, { subtree: true, childList: true, attributeFilter });
    updateAttributes(grid);
  }

  disconnectedCallback() {
    this.#observer?.disconnect();
  }
}

if (!customElements.get(TAG_NAME)) customElements.define(TAG_NAME, ControlPatch);

export default { render: ({ el }) => el.append(document.createElement(TAG_NAME)) };
