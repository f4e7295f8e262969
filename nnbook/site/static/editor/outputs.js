// Renders a cell's outputs. They come from the reader's code, so every field is untrusted.
import { DOMPurify } from "editor-libraries";
import { createElement } from "./dom.js";

const MAX_TABLE_WIDTH = 80;
const VERDICT_HEADINGS = new Map([
  ["right", "Right."],
  ["wrong", "Not yet."],
  ["unattempted", "Not attempted yet."],
]);
// A code span, or TeX between dollar signs. "$5 or $6" is not TeX.
const INLINE_MARKUP =
  /(?<ticks>`+)(?<code>.+?)\k<ticks>(?!`)|(?<!\d)\$(?<tex>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)/gs;

// The elements and CSS functions of nnbook/scenes/rendering. None of them can make a request.
const FIGURE_TAGS = ["div", "span", "svg", "g", "path", "line", "rect", "circle", "text", "image"];
const CSS_FUNCTIONS = /\b(?:var|min|max|calc|rgba?|hsla?|color-mix|rotate|scale|translate)\(/g;
const FIGURE_OPTIONS = {
  ALLOWED_TAGS: FIGURE_TAGS,
  FORBID_ATTR: ["id", "name", "tabindex", "popover", "src", "srcset", "background"],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};

function isSafeAttribute(name, value) {
  if (name === "aria-label") return true;
  if (name.endsWith("href")) return value.startsWith("data:image/png;base64,");
  if (name === "class") return /^nn-[\w-]+$/.test(value);
  return !/[(\\]/.test(value.replace(CSS_FUNCTIONS, ""));
}

DOMPurify.addHook("uponSanitizeAttribute", (_element, attribute) => {
  if (!isSafeAttribute(attribute.attrName, attribute.attrValue)) attribute.keepAttr = false;
});

// Leaves the TeX as text if MathJax is absent, or if the result would have a link or a style.
async function typesetMath(element, tex) {
  await window.MathJax?.startup?.promise;
  const mathml = await window.MathJax?.tex2mmlPromise?.(tex, { display: false });
  if (!mathml) return;
  const tree = new DOMParser().parseFromString(mathml, "text/html");
  if (tree.querySelector("[href], [src], [style], [class], [id], [fontfamily], merror")) return;
  element.textContent = `\\(${tex}\\)`;
  element.className = "mathjax_process";
  await window.MathJax.typesetPromise([element]);
}

function renderMessage(message) {
  const nodes = [];
  let position = 0;
  for (const { 0: match, index, groups } of message.matchAll(INLINE_MARKUP)) {
    const element = groups.tex
      ? createElement("span", {}, match)
      : createElement("code", {}, groups.code);
    if (groups.tex) typesetMath(element, groups.tex).catch(() => (element.textContent = match));
    nodes.push(message.slice(position, index), element);
    position = index + match.length;
  }
  return [...nodes, message.slice(position)];
}

function renderVerdict({ status, message, evidence }) {
  const heading = createElement("strong", {}, VERDICT_HEADINGS.get(status));
  return createElement(
    "div",
    { class: "nnbook-verdict", "data-status": status },
    createElement("p", {}, heading, " ", ...renderMessage(String(message))),
    evidence && createElement("pre", {}, String(evidence)),
  );
}

// Several short lines may be an aligned table, so they scroll instead of wrapping.
function renderText(text) {
  const lines = text.trimEnd().split("\n");
  const isTable = lines.length > 1 && lines.every((line) => line.length <= MAX_TABLE_WIDTH);
  const attributes = isTable ? { "data-nowrap": "", tabindex: "0" } : {};
  return createElement("pre", { class: "nnbook-cell-text", ...attributes }, text);
}

export function renderOutput(output) {
  switch (output.type) {
    case "verdict":
      return renderVerdict(output);
    case "figure": {
      const figure = DOMPurify.sanitize(String(output.html), FIGURE_OPTIONS);
      return createElement("div", { class: "nnbook-cell-figure" }, figure);
    }
    case "error": {
      const heading = createElement(
        "strong",
        {},
        output.line ? `Error on line ${output.line}` : "Error",
      );
      const traceback = createElement("pre", {}, String(output.text));
      return createElement("div", { class: "nnbook-cell-error" }, heading, traceback);
    }
    default:
      return renderText(String(output.text));
  }
}
