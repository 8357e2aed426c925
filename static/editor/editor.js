// Several files in one Ace editor, each with its own undo history and findings.
ace.config.set("useStrictCSP", true);

const MODES = { go: "ace/mode/golang", py: "ace/mode/python", yaml: "ace/mode/yaml" };

function makeEditor(id, label) {
  return ace.edit(id, {
    useWorker: false,
    showPrintMargin: false,
    showFoldWidgets: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: label,
    theme: { cssClass: "page-colours" },
  });
}

function makeSession(name, text) {
  const session = ace.createEditSession(text);
  session.setOptions({ useWorker: false, tabSize: name.endsWith(".yaml") ? 2 : 4, useSoftTabs: !name.endsWith(".go") });
  // Only now: a mode starts its worker as it is set, and the CSP forbids that.
  session.setMode(MODES[name.split(".").pop()] ?? "ace/mode/text");
  return session;
}

export function makeViewer(id, label) {
  const viewer = makeEditor(id, label);
  viewer.setSession(makeSession("result.yaml", ""));
  viewer.setOptions({ readOnly: true, highlightActiveLine: false, showGutter: false });
  return viewer;
}

export function showText(viewer, text) {
  const scroll = viewer.session.getScrollTop();
  viewer.session.setValue(text);
  viewer.session.setScrollTop(scroll);
}

// The server counts columns in characters from 1, and Ace in UTF-16 units from 0.
const offsetIn = (text, column) => [...text].slice(0, column - 1).join("").length;

// Spans are [line, column, end line, end column], from 1. They replace the session's last ones.
export function mark(session, spans, className) {
  const { Range } = ace.require("ace/range");
  for (const { id, clazz } of Object.values(session.getMarkers())) {
    if (clazz === className) session.removeMarker(id);
  }
  for (const [line, column, endLine, endColumn] of spans) {
    for (let row = line - 1; row < endLine; row++) {
      const text = session.getLine(row);
      const start = row === line - 1 ? offsetIn(text, column) : text.length - text.trimStart().length;
      const end = row === endLine - 1 ? offsetIn(text, endColumn) : text.length;
      if (start < end) session.addMarker(new Range(row, start, row, end), className, "text");
    }
  }
}

// Hides runs of lines, each [first, last, label] from 1, behind a label on the line above.
export function fold(session, runs) {
  const { Range } = ace.require("ace/range");
  session.unfold();
  for (const [first, last, label] of runs) {
    session.addFold(label, new Range(first - 2, session.getLine(first - 2).length, last - 1, session.getLine(last - 1).length));
  }
}

// Changes the text as one edit. Where that only takes back the last edit, it is an undo, so that
// the next undo goes further back.
function rewrite(session, text) {
  const history = session.getUndoManager();
  const before = session.doc.getAllLines();
  if (history.canUndo()) {
    history.undo(session, true);
    if (session.getValue() === text) return;
    history.redo(session, true);
  }
  session.markUndoGroup();
  session.doc.setValue(text);
  session.markUndoGroup();
  session.selection.moveTo(Math.max(0, session.doc.getAllLines().findIndex((line, row) => line !== before[row])), 0);
}

// The page's workspaces, in the order in which they were made.
export const workspaces = [];

export class Workspace {
  #sessions = new Map();
  // Closed files too, so that one which comes back has its undo history.
  #known = new Map();
  #tabs;
  #onChange;
  editor;
  current;
  usedAt = 0;

  // A page's second workspace has a prefix on the ids of its elements. Where two may hold files of
  // one name, a link to a line names its own by that prefix, in `data-editor`.
  constructor(onChange, prefix = "", label = "Source code") {
    this.editor = makeEditor(`${prefix}editor`, label);
    this.#tabs = document.getElementById(`${prefix}file-tabs`);
    this.#onChange = onChange;
    this.editor.on("focus", () => (this.usedAt = performance.now()));
    this.#tabs.addEventListener("click", ({ target }) => target.value && this.show(target.value));
    document.addEventListener("click", ({ target }) => {
      const { file, line, column, editor = prefix } = target.closest("button")?.dataset ?? {};
      if (line && editor === prefix) this.show(file, Number(line), Number(column) || 1);
    });
    workspaces.push(this);
  }

  get files() {
    return Object.fromEntries([...this.#sessions].map(([name, session]) => [name, session.getValue()]));
  }

  session(name) {
    return this.#sessions.get(name);
  }

  replaceAll(files) {
    this.#sessions = new Map(Object.keys(files).map((name) => [name, this.#sessionFor(name, files[name])]));
    this.update(files);
  }

  // Opens files beside those that are there, and shows the first. A blank tab makes way for them,
  // unless it is one of `fixed`.
  add(files, fixed = []) {
    const staying = Object.entries(this.files).filter(([name, text]) => text.trim() || fixed.includes(name));
    this.replaceAll({ ...Object.fromEntries(staying), ...files });
    this.show(Object.keys(files)[0]);
  }

  // Changes a file that is open as an edit would, so that it can be undone.
  update(files) {
    for (const [name, text] of Object.entries(files)) {
      const session = this.#sessionFor(name, text);
      this.#sessions.set(name, session);
      if (session.getValue() !== text) rewrite(session, text);
    }
    // Or Ace would count the next key as part of the typing before this, and undo all three as one.
    this.editor.prevOp = {};
    const names = [...this.#sessions.keys()];
    const likeliest = names.find((name) => /types\.(go|py)$/.test(name)) ?? names[0];
    this.show(this.#sessions.has(this.current) ? this.current : likeliest);
    this.editor.renderer.scrollCursorIntoView();
    this.#onChange();
  }

  #sessionFor(name, text) {
    if (!this.#known.has(name)) {
      this.#known.set(name, makeSession(name, text));
      this.#known.get(name).on("change", this.#onChange);
    }
    return this.#known.get(name);
  }

  removeCurrent() {
    this.#sessions.delete(this.current);
    this.update({});
  }

  show(name, line, column = 1) {
    if (!this.#sessions.has(name)) return;
    this.current = name;
    this.editor.setSession(this.#sessions.get(name));
    const hadFocus = this.#tabs.contains(document.activeElement);
    const tabs = [...this.#sessions.keys()].map((each) =>
      Object.assign(document.createElement("button"), { textContent: each, value: each, ariaPressed: each === name }),
    );
    this.#tabs.replaceChildren(...tabs);
    const tab = tabs.find((each) => each.value === name);
    this.#tabs.scrollTop = tab.offsetTop - tabs[0].offsetTop;
    if (hadFocus) tab.focus();
    if (line) this.#goTo(line, column);
    document.dispatchEvent(new Event("file-shown"));
  }

  #goTo(line, column) {
    const { editor } = this;
    unfold(editor.container);
    editor.resize(true);
    editor.gotoLine(line, offsetIn(editor.session.getLine(line - 1), column), false);
    editor.renderer.scrollCursorIntoView(null, 0.5);
    // Room for what follows the cursor, in a line that is wider than the editor.
    const { left } = editor.renderer.$cursorLayer.getPixelPosition();
    const width = editor.renderer.scroller.clientWidth;
    editor.session.setScrollLeft(left < width * 0.8 ? 0 : left - width / 3);
    editor.focus();
    editor.container.scrollIntoView({ block: "nearest" });
  }

  annotate(findings) {
    for (const [name, session] of this.#sessions) {
      const own = findings.filter(({ file, line }) => file === name && line);
      session.setAnnotations(own.map(({ line, message, severity }) => ({ row: line - 1, text: message, type: severity })));
    }
  }
}
