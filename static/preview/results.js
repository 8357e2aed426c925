// The CRD as YAML and as a tree, and the buttons that take it elsewhere.
import { makeViewer, showText } from "../editor/editor.js";
import { byId, say } from "../editor/live.js";

const NO_CRD = "This source generates no CRD. The findings say why.";

const yaml = makeViewer("yaml", "The CRD as YAML");
// The answer to the text now shown. The YAML and the tree on show may be those of earlier text.
let current = {};

const caveat = () => (current.yaml ? Object.entries(current.not_generated).map(([name, why]) => `${name}: ${why}`).join(" ") : NO_CRD);

export function showResult(outcome, sent) {
  current = outcome;
  byId("stale").hidden = Boolean(outcome.yaml) || !yaml.getValue();
  byId("draft").hidden = !outcome.yaml || !caveat();
  Object.assign(byId("save-caveat"), { hidden: !caveat(), textContent: caveat() });
  for (const input of document.querySelectorAll("[data-crds]")) input.value = outcome.yaml ?? "";
  if (!outcome.yaml) return;
  showText(yaml, outcome.yaml);
  byId("last-good").elements.state.value = sent;
}

export const shownView = () => byId("views").querySelector("[aria-pressed=true]").dataset.view;

export function showView(view) {
  const shown = view === "trees" ? view : "yaml";
  for (const button of byId("views").children) {
    button.ariaPressed = button.dataset.view === shown;
    byId(button.dataset.view).hidden = button.dataset.view !== shown;
  }
  yaml.resize(true);
}

// What was said of the last save does not hold for another text or name.
export function forgetSave() {
  if (!byId("job").querySelector("progress")) byId("job").replaceChildren();
}

// Where a line of the source that the tree was made from is now, in `lines`.
export function lineNow(file, line, lines) {
  const before = JSON.parse(byId("last-good").elements.state.value).files[file].split(/\r\n|\r|\n/);
  const start = before.findIndex((text, row) => text !== lines[row]);
  if (start < 0 || line <= start) return line;
  const grown = lines.length - before.length;
  if (before.slice(line - 1).every((text, index) => text === lines[line - 1 + index + grown])) return line + grown;
  const rowsAlike = (all) => [...all.keys()].filter((row) => row >= start && all[row] === before[line - 1]);
  return (rowsAlike(lines)[rowsAlike(before).indexOf(line - 1)] ?? Math.min(line - 1, lines.length - 1)) + 1;
}

for (const button of document.querySelectorAll("[data-needs-crds]")) {
  button.addEventListener("click", (event) => {
    if (!current.yaml) event.preventDefault();
    else if (button.id === "download") download(`${current.names.length > 1 ? "crds" : current.names[0]}.yaml`, current.yaml);
    if (caveat()) say(caveat());
  });
}

byId("save").addEventListener("input", forgetSave);

byId("request").addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  for (const toggle of document.querySelectorAll("#trees .toggle")) {
    formData.append(toggle.ariaExpanded === "true" ? "opened" : "closed", toggle.value);
  }
  if (byId("notes")?.open) formData.set("notes", "open");
});
