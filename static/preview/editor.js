// Several files in one Ace editor, each with its own undo history and findings.
ace.config.set("useStrictCSP", true);

const MODES = { go: "ace/mode/golang", py: "ace/mode/python", yaml: "ace/mode/yaml" };

export function makeEditor(id, label) {
  return ace.edit(id, {
    useWorker: false,
    showPrintMargin: false,
    showFoldWidgets: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: label,
    theme: { cssClass: "page-colours" },
  });
}

export function makeSession(name, text) {
  const session = ace.createEditSession(text, MODES[name.split(".").pop()] ?? "ace/mode/text");
  session.setOptions({ useWorker: false, tabSize: 4, useSoftTabs: !name.endsWith(".go") });
  return session;
}

export class Workspace {
  #sessions = new Map();
  #editor = makeEditor("editor", "Source code");
  #tabs = document.getElementById("file-tabs");
  #onChange;
  current;

  constructor(onChange) {
    this.#onChange = onChange;
    this.#tabs.addEventListener("click", ({ target }) => target.value && this.show(target.value));
  }

  get files() {
    return Object.fromEntries([...this.#sessions].map(([name, session]) => [name, session.getValue()]));
  }

  replaceAll(files) {
    this.#sessions.clear();
    this.update(files);
  }

  // Changes a file that is open as an edit would, so that it can be undone.
  update(files) {
    for (const [name, text] of Object.entries(files)) {
      const session = this.#sessions.get(name);
      if (!session) {
        this.#sessions.set(name, makeSession(name, text));
        this.#sessions.get(name).on("change", this.#onChange);
      } else if (session.getValue() !== text) {
        const cursor = session.selection.getCursor();
        session.markUndoGroup();
        session.doc.setValue(text);
        session.selection.moveTo(cursor.row, cursor.column);
      }
    }
    const names = [...this.#sessions.keys()];
    const likeliest = names.find((name) => /types\.(go|py)$/.test(name)) ?? names[0];
    this.show(this.#sessions.has(this.current) ? this.current : likeliest);
    this.#onChange();
  }

  removeCurrent() {
    this.#sessions.delete(this.current);
    this.update({});
  }

  show(name, line) {
    if (!this.#sessions.has(name)) return;
    this.current = name;
    this.#editor.setSession(this.#sessions.get(name));
    if (line) {
      this.#editor.gotoLine(line, 0, false);
      this.#editor.focus();
    }
    const hadFocus = this.#tabs.contains(document.activeElement);
    const tabs = [...this.#sessions.keys()].map((each) =>
      Object.assign(document.createElement("button"), { textContent: each, value: each, ariaPressed: each === name }),
    );
    this.#tabs.replaceChildren(...tabs);
    const tab = tabs.find((each) => each.value === name);
    this.#tabs.scrollTop = tab.offsetTop - tabs[0].offsetTop;
    if (hadFocus) tab.focus();
    document.getElementById("remove-file").disabled = tabs.length < 2;
  }

  annotate(findings) {
    for (const [name, session] of this.#sessions) {
      const own = findings.filter(({ file, line }) => file === name && line);
      session.setAnnotations(own.map(({ line, message, severity }) => ({ row: line - 1, text: message, type: severity })));
    }
  }
}
