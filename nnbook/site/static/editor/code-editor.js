// A CodeMirror editor for Python. Tab is unbound, so it moves the focus.
import {
  bracketMatching,
  Decoration,
  defaultKeymap,
  EditorState,
  EditorView,
  highlightSpecialChars,
  HighlightStyle,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  indentOnInput,
  indentUnit,
  isolateHistory,
  keymap,
  lineNumbers,
  pythonLanguage,
  StateEffect,
  StateField,
  syntaxHighlighting,
  tags,
} from "editor-libraries";

// editor.css defines the colours for the light and the dark theme.
const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "nnbook-token-keyword" },
  { tag: [tags.string, tags.operator], class: "nnbook-token-string" },
  { tag: tags.number, class: "nnbook-token-number" },
  { tag: tags.comment, class: "nnbook-token-comment" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    class: "nnbook-token-definition",
  },
]);

const ERROR_LINE_DECORATION = Decoration.line({ class: "nnbook-error-line" });
const errorLineEffect = StateEffect.define();
const errorLineField = StateField.define({
  create: () => Decoration.none,
  update(decorations, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(errorLineEffect));
    if (!effect) return docChanged ? Decoration.none : decorations;
    if (!(effect.value >= 1 && effect.value <= newDoc.lines)) return Decoration.none;
    return Decoration.set(ERROR_LINE_DECORATION.range(newDoc.line(effect.value).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class CodeEditor {
  #view;
  #extensions;
  #isSettingSource = false;

  // `onEdit(source)` is called for the reader's edits, and not for `setSource`.
  constructor({ parent, source, label, descriptionId, onEdit, onRun }) {
    const runCode = () => {
      onRun();
      return true;
    };
    this.#extensions = [
      keymap.of([
        { key: "Shift-Enter", run: runCode },
        { key: "Mod-Enter", run: runCode },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      pythonLanguage,
      syntaxHighlighting(HIGHLIGHT_STYLE),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      history(),
      lineNumbers(),
      errorLineField,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": descriptionId }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && !this.#isSettingSource) onEdit(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ parent, doc: source, extensions: this.#extensions });
    // Sphinx binds "/" and the arrow keys on the document, and exempts only form controls.
    parent.addEventListener("keydown", (event) => event.stopPropagation());
  }

  // With `isUndoable` false, the undo history is cleared.
  setSource(source, isUndoable) {
    const { doc } = this.#view.state;
    if (doc.toString() === source) return;
    this.#isSettingSource = true;
    if (isUndoable) {
      const changes = { from: 0, to: doc.length, insert: source };
      this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
    } else {
      this.#view.setState(EditorState.create({ doc: source, extensions: this.#extensions }));
    }
    this.#isSettingSource = false;
  }

  // `lineNumber` is 1-based. Null removes the mark, as does any edit.
  markErrorLine(lineNumber) {
    this.#view.dispatch({ effects: errorLineEffect.of(lineNumber) });
  }

  indentSelection() {
    indentMore(this.#view);
    this.focus();
  }

  outdentSelection() {
    indentLess(this.#view);
    this.focus();
  }

  focus() {
    this.#view.focus();
  }
}
