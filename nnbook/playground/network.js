// The network diagram: a tile for each unit, an edge for each weight, and a weight editor.

const HEADER_HEIGHT = 56; // pixels above the first unit, for a layer's buttons
const ROW_HEIGHT = 42; // pixels from one unit to the next
const SATURATION_WEIGHT = 3; // magnitude at which an edge reaches its maximum width

class NetworkDiagram {
  // `previewUnit(unit)` is called with the hovered or focused unit, or null.
  constructor(root, config, dispatchAction, previewUnit) {
    Object.assign(this, { root, config, dispatchAction, previewUnit });
    this.container = root.querySelector(".nnp-diagram");
    this.editor = root.querySelector(".nnp-editor");
    this.container.style.height = `${HEADER_HEIGHT + ROW_HEIGHT * config.maxUnits}px`;
  }

  applySetup({ settings: { features, hidden }, outputs }) {
    const topology = JSON.stringify([features, hidden, outputs]);
    if (topology === this.topology) return;
    this.topology = topology;
    const focusedLabel = this.container.querySelector(":focus")?.ariaLabel;

    const svg = createSvgElement("svg", { "aria-hidden": true });
    this.container.replaceChildren(svg);
    this.container.style.setProperty("--gap-count", hidden.length + 1);
    this.tiles = [];
    const getColumnX = (column) => (100 * column) / (hidden.length + 1);
    const featureTiles = Object.entries(this.config.features).map(([name, label], row) =>
      this.addFeature(name, label, row, features.includes(name)),
    );
    const layers = hidden.map((size, layer) => {
      this.addLayerButtons(layer, size, getColumnX(layer + 1));
      return Array.from({ length: size }, (_, row) =>
        this.addUnit(`Layer ${layer + 1}, unit ${row + 1}`, layer, row, getColumnX(layer + 1)),
      );
    });
    const outputTiles = outputs.map((name, row) =>
      this.addUnit(`Output ${name}`, hidden.length, row, 100, name),
    );
    this.columns = [featureTiles.filter((tile) => tile.isEnabled), ...layers, outputTiles];
    this.units = [...layers.flat(), ...outputTiles];
    this.edges = this.units.flatMap((unit) => this.addEdges(svg, unit));
    for (const [text, x] of [["Inputs", 0], [outputs.length > 1 ? "Outputs" : "Output", 100]]) {
      const properties = { className: "nnp-heading", style: `left:${x}%` };
      this.container.append(createElement("span", properties, text));
    }

    const layerCountText = `${hidden.length} hidden layer${hidden.length === 1 ? "" : "s"}`;
    setText(this.root.querySelector(".nnp-layer-count"), layerCountText);
    const [removeButton, addButton] = this.root.querySelectorAll("[data-call*=change_depth]");
    removeButton.ariaDisabled = hidden.length === 0;
    addButton.ariaDisabled = hidden.length === this.config.maxLayers;
    this.selectUnit(null);
    this.previewUnit(null);
    this.container.querySelector(`[aria-label="${focusedLabel}"]`)?.focus();
  }

  addTile(name, x, row, caption = "") {
    const canvas = createElement("canvas");
    const button = createElement("button", { className: "nnp-unit", ariaLabel: name }, canvas);
    if (caption) button.append(createElement("span", {}, caption));
    const y = HEADER_HEIGHT + ROW_HEIGHT * (row + 0.5);
    button.style.cssText = `left:${x}%;top:${y}px`;
    const tile = { name, x, y, row, button, canvas, index: this.tiles.length };
    button.onpointerenter = (event) => event.pointerType === "mouse" && this.previewUnit(tile);
    button.onfocus = () => button.matches(":focus-visible") && this.previewUnit(tile);
    button.onpointerleave = button.onblur = () => this.previewUnit(null);
    this.container.append(button);
    this.tiles.push(tile);
    return tile;
  }

  addFeature(feature, label, row, isEnabled) {
    const tile = this.addTile(`Input ${label}`, 0, row, label);
    tile.button.classList.add("nnp-feature");
    tile.button.ariaPressed = isEnabled;
    tile.button.onclick = () => this.dispatchAction("toggle_feature", feature);
    return Object.assign(tile, { isEnabled, label });
  }

  addUnit(name, layer, row, x, caption) {
    const tile = this.addTile(name, x, row, caption);
    tile.button.onclick = (event) => {
      this.selectUnit(this.selectedUnit === tile ? null : tile);
      if (event.detail === 0) this.fields[0]?.focus(); // by keyboard
    };
    return Object.assign(tile, { layer, label: `unit ${row + 1}` });
  }

  addLayerButtons(layer, size, x) {
    const createButton = (text, verb, delta, ariaDisabled) =>
      createElement("button", {
        className: "nnp-small-button",
        textContent: text,
        ariaLabel: `${verb} layer ${layer + 1}`,
        ariaDisabled,
        onclick: () => ariaDisabled || this.dispatchAction("change_width", layer, delta),
      });
    const addButton = createButton("+", "Add a unit to", 1, size === this.config.maxUnits);
    const removeButton = createButton("−", "Remove a unit from", -1, size === 1);
    const properties = { className: "nnp-layer-controls", style: `left:${x}%` };
    this.container.append(createElement("span", properties, addButton, removeButton));
  }

  addEdges(svg, unit) {
    return this.columns[unit.layer].map((source, index) => {
      const endpoints = { x1: `${source.x}%`, y1: source.y, x2: `${unit.x}%`, y2: unit.y };
      const line = createSvgElement("line", endpoints);
      const hitbox = createSvgElement("line", { ...endpoints, class: "nnp-hitbox" });
      const column = index + 1; // column 0 is the bias
      hitbox.onclick = () => {
        this.selectUnit(unit);
        this.fields[column].focus();
      };
      svg.append(hitbox, line);
      return { unit, column, line };
    });
  }

  // Opens the editor on a unit's bias and incoming weights, or closes it.
  selectUnit(unit) {
    this.selectedUnit = unit;
    for (const tile of this.units) tile.button.ariaExpanded = tile === unit;
    for (const edge of this.edges) {
      edge.line.classList.toggle("nnp-dimmed", !!unit && edge.unit !== unit);
    }
    this.fields = [];
    if (!unit) {
      this.editor.innerHTML = `<span>Edges:
        <span class="nnp-legend-key" style="--key-color: var(--positive)">positive</span>
        <span class="nnp-legend-key" style="--key-color: var(--negative)">negative</span> weights,
        thicker if larger. Choose an edge or a unit to edit them.
        Choose an input to turn it on or off.</span>`;
      return;
    }
    this.editor.replaceChildren(createElement("b", {}, unit.name));
    const names = ["bias", ...this.columns[unit.layer].map((source) => source.label)];
    this.fields = names.map((name, column) => {
      const field = createElement("input", { type: "number", step: "any" });
      field.onfocus = () => field.select(); // so that typing replaces the value
      field.onchange = ({ target: { valueAsNumber } }) => {
        if (!Number.isFinite(valueAsNumber)) return;
        this.dispatchAction("set_weight", unit.layer, unit.row, column, valueAsNumber);
      };
      field.addEventListener("keydown", ({ key }) => key === "Escape" && unit.button.focus());
      this.editor.append(createElement("label", {}, name, field));
      return field;
    });
    this.updateEditor();
  }

  updateEditor() {
    this.fields.forEach((field, column) => {
      const weight = this.weights[this.selectedUnit.layer][this.selectedUnit.row][column];
      if (field !== document.activeElement) field.value = Number(weight.toFixed(3));
    });
  }

  renderView({ weights, dead_units: deadUnits }, unitBitmap) {
    this.weights = weights;
    for (const tile of this.tiles) drawTile(tile.canvas, unitBitmap, tile.index);
    for (const { unit, column, line } of this.edges) {
      const weight = weights[unit.layer][unit.row][column];
      const intensity = Math.min(Math.abs(weight) / SATURATION_WEIGHT, 1);
      line.style.stroke = weight < 0 ? "var(--negative)" : "var(--positive)";
      line.style.strokeWidth = 0.6 + 4.4 * intensity;
      line.style.strokeOpacity = Math.min(0.12 + 2.5 * intensity, 0.85);
    }
    for (const unit of this.units) {
      const isDead = deadUnits.some(([layer, row]) => layer === unit.layer && row === unit.row);
      unit.button.classList.toggle("nnp-dead", isDead);
      unit.button.title = isDead ? "Dead: zero on every training row" : "";
    }
    const deadCountText = deadUnits.length ? `✕ ${deadUnits.length} dead` : "";
    setText(this.root.querySelector(".nnp-dead-count"), deadCountText);
    this.updateEditor();
  }
}
