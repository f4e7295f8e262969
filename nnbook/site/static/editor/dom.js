// DOM helpers. String children become text nodes, so they are never parsed as HTML.

export function createElement(tagName, attributes = {}, ...children) {
  const element = document.createElement(tagName);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

export function createButton(label, onClick, className = "") {
  const attributes = { type: "button", class: `nnbook-button ${className}`.trim() };
  const button = createElement("button", attributes, label);
  button.addEventListener("click", onClick);
  return button;
}

// Skips an identical update, which a live region would announce again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function formatCount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
