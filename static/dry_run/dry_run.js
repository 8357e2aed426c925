import { Workspace, makeViewer, mark, showText } from "../editor/editor.js";
import { byId, filesOf, live, onFileChosen, parametersOf } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";

// The API's parameter for each tab.
const FILES = { text: "manifest.yaml", old: "old.yaml", schema: "schema.yaml" };

const stored = makeViewer("stored", "The stored objects");
const workspace = new Workspace(changed);
const page = live({ start: JSON.parse(byId("start").textContent), state, restore, show });

function state() {
  const text = { [FILES.text]: workspace.files[FILES.text] };
  return { ...optionsState(), text, ...parametersOf(workspace.files, FILES) };
}

function restore(given) {
  restoreOptions(given);
  workspace.replaceAll(filesOf(given, FILES));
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

onOptionChanged(changed);
onFileChosen(byId("open"), (text) => workspace.update({ [workspace.current]: text }));
