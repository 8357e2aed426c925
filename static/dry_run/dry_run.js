import { Workspace, makeViewer, mark, showText } from "../editor/editor.js";
import { byId, live, onFileChosen } from "../editor/live.js";

// The API's parameter for each tab.
const FILES = { text: "manifest.yaml", old: "old.yaml", schema: "schema.yaml" };

const stored = makeViewer("stored", "The stored objects");
const workspace = new Workspace(changed);
const page = live({ start: JSON.parse(byId("start").textContent), state, restore, show });

function state() {
  const given = { source: byId("source").value, strict: byId("strict").checked };
  for (const [parameter, name] of Object.entries(FILES)) {
    const text = workspace.files[name];
    if (parameter === "text" || text.trim()) given[parameter] = { [name]: text };
  }
  return given;
}

function restore(given) {
  byId("source").value = given.source ?? "";
  if (byId("source").selectedIndex < 0) byId("source").value = "";
  byId("strict").checked = given.strict;
  const textOf = (value, name) => (typeof value === "string" ? value : (value?.[name] ?? ""));
  workspace.replaceAll(Object.fromEntries(Object.entries(FILES).map(([key, name]) => [name, textOf(given[key], name)])));
}

function changed() {
  mark(workspace.session(FILES.text), [], "pruned");
  page.refreshSoon();
}

function show(outcome, sent, isFresh) {
  workspace.annotate(outcome.findings);
  byId("stale").hidden = "stored" in outcome || !stored.getValue();
  if (!("stored" in outcome)) return;
  showText(stored, outcome.stored);
  byId("refused").hidden = !outcome.is_refused;
  mark(stored.session, outcome.defaulted, "defaulted");
  if (isFresh) mark(workspace.session(FILES.text), outcome.pruned, "pruned");
}

byId("source").addEventListener("change", changed);
byId("strict").addEventListener("change", changed);
onFileChosen(byId("open"), (text) => workspace.update({ [workspace.current]: text }));
