import { Workspace, fold, makeViewer, mark, showText } from "../editor/editor.js";
import { byId, filesOf, live, onFileChosen, parametersOf } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";

// The API's parameter for each tab.
const FILES = { text: "manifest.yaml", old: "old.yaml", schema: "schema.yaml" };

const stored = makeViewer("stored", "The stored objects");
const workspace = new Workspace(changed);
const page = live({ start: JSON.parse(byId("start").textContent), state, restore, show });
let folds = [];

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
  ({ folds } = outcome);
  foldDefaults();
  if (isFresh) mark(workspace.session(FILES.text), outcome.pruned, "pruned");
}

function foldDefaults() {
  byId("folding").hidden = !folds.length;
  const runs = folds.map(([first, last, count]) => [first, last, ` +${count} default${count > 1 ? "s" : ""} `]);
  fold(stored.session, byId("unfolded").checked ? [] : runs);
}

byId("unfolded").addEventListener("change", foldDefaults);
onOptionChanged(changed);
onFileChosen(byId("open"), (text) => workspace.update({ [workspace.current]: text }));
