// Helpers that create and update DOM elements.

function createElement(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function createSvgElement(tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// Skips unchanged text, so that a screen reader does not announce it at every frame.
function setText(target, text) {
  if (target.textContent === text) return;
  if (target.firstChild && text) target.firstChild.data = text; // much cheaper than a new node
  else target.textContent = text;
}

// For markup that is replaced at every frame. In a shadow root, the browser need not match
// its elements against the thousands of rules in the page's theme.
function setMarkup(host, markup) {
  (host.shadowRoot ?? host.attachShadow({ mode: "open" })).innerHTML = markup;
}

function decodeBitmap({ width, bytes }) {
  const text = atob(bytes);
  const pixels = new Uint8ClampedArray(text.length);
  for (let i = 0; i < text.length; i++) pixels[i] = text.charCodeAt(i);
  return new ImageData(pixels, width);
}

// A bitmap is a column of square tiles.
function drawTile(canvas, bitmap, tileIndex = 0) {
  if (canvas.width !== bitmap.width) canvas.width = canvas.height = bitmap.width;
  canvas.getContext("2d").putImageData(bitmap, 0, -tileIndex * bitmap.width);
}
