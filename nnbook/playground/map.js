// The prediction map, on which the user adds points by pointer or by keyboard.
// Coordinates are fractions of the map's width and height, from its top left corner.

const STROKE_SPACING = 0.05; // minimum distance between the points of one drag
const KEY_STEP = 0.025;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class PredictionMap {
  constructor(root, config, dispatchAction) {
    Object.assign(this, { root, config, dispatchAction, brush: null, cursor: [0.5, 0.5] });
    const map = (this.map = root.querySelector(".nnp-map"));
    let lastPoint;
    const extendStroke = (event) => {
      const { left, top, width, height } = map.getBoundingClientRect();
      const [x, y] = [(event.clientX - left) / width, (event.clientY - top) / height];
      if (Math.min(x, y) < 0 || Math.max(x, y) > 1) return;
      if (lastPoint && Math.hypot(x - lastPoint[0], y - lastPoint[1]) < STROKE_SPACING) return;
      this.addPoint((lastPoint = [x, y]));
    };
    map.onpointerdown = (event) => {
      if (this.brush === null || event.button !== 0) return;
      map.setPointerCapture(event.pointerId);
      lastPoint = null;
      extendStroke(event);
    };
    map.onpointermove = (event) => map.hasPointerCapture(event.pointerId) && extendStroke(event);
    map.onkeydown = (event) => this.handleKey(event);
    root.querySelector(".nnp-test-toggle").onchange = ({ target }) =>
      map.classList.toggle("nnp-test-visible", target.checked);
  }

  handleKey(event) {
    if (event.key in DIRECTIONS) {
      const direction = DIRECTIONS[event.key];
      const moved = this.cursor.map((fraction, axis) => fraction + KEY_STEP * direction[axis]);
      this.cursor = moved.map((fraction) => Math.min(Math.max(fraction, 0), 1));
      const [left, top] = this.cursor.map((fraction) => `${100 * fraction}%`);
      Object.assign(this.map.querySelector(".nnp-cursor").style, { left, top });
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.brush === null) this.selectBrush(this.brushes[0].target);
      this.addPoint(this.cursor);
    } else return;
    event.preventDefault();
  }

  addPoint([x, y]) {
    const limit = this.config.coordinateLimit;
    this.dispatchAction("add_point", limit * (2 * x - 1), limit * (1 - 2 * y), this.brush);
  }

  // With no brush, a touch on the map scrolls the page.
  selectBrush(brush) {
    this.brush = brush;
    this.map.classList.toggle("nnp-drawing", brush !== null);
    for (const { target, button } of this.brushes) button.ariaPressed = target === brush;
  }

  applySetup({ training_points, test_points, brushes, point_count, can_undo }) {
    this.map.querySelector(".nnp-training-points").innerHTML = training_points;
    this.map.querySelector(".nnp-test-points").innerHTML = test_points;
    this.root.querySelector(".nnp-undo").ariaDisabled = !can_undo;
    this.root.querySelector(".nnp-clear").ariaDisabled = !point_count;
    const names = brushes.map((brush) => brush.name).join();
    if (names === this.brushNames) return;
    this.brushNames = names;
    this.brushes = brushes.map(({ target, name, icon }) => {
      const innerHTML = `<svg aria-hidden="true">${icon}</svg>${name}`;
      const onclick = () => this.selectBrush(this.brush === target ? null : target);
      return { target, button: createElement("button", { innerHTML, onclick }) };
    });
    this.root.querySelector(".nnp-brushes").replaceChildren(...this.brushes.map((b) => b.button));
    this.selectBrush(null);
  }

  // Displays the tile of `unit` instead of the predictions. null restores the predictions.
  previewUnit(unit) {
    this.unit = unit;
    this.map.classList.toggle("nnp-previewing", !!unit);
    setText(this.map.querySelector(".nnp-caption"), unit?.name ?? "");
    if (this.surface) this.drawSurface();
  }

  renderView({ surface, boundaries }, unitBitmap) {
    Object.assign(this, { surface: decodeBitmap(surface), unitBitmap });
    const svg = `<svg width="100%" height="100%">${boundaries}</svg>`;
    setMarkup(this.map.querySelector(".nnp-boundaries"), svg);
    this.drawSurface();
  }

  drawSurface() {
    const bitmap = this.unit ? this.unitBitmap : this.surface;
    drawTile(this.map.querySelector("canvas"), bitmap, this.unit?.index);
  }
}
