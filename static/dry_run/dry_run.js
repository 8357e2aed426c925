import { Workspace, fold, makeViewer, mark, showText } from "../editor/editor.js";
import { byId, filesOf, live, onFileChosen, parametersOf, say, undoable } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";
import { chosenFolder, onFolderDropped } from "../review/folders.js";

// The API's parameter for each tab.
const FILES = { text: "manifest.yaml", old: "old.yaml", schema: "schema.yaml" };

const IN_A_REPOSITORY = /\.(ya?ml|json)$|(^|\/)(Kustomization|\.helmignore)$/;

const stored = makeViewer("stored", "The stored objects");
const workspace = new Workspace(changed);
const start = JSON.parse(byId("start").textContent);
const page = live({ start, state, restore, show });
let folds = [];
// An open folder's files by path. Only those that someone looks at get a tab.
let folder;
let isOnlyLooking = false;

function state() {
  if (folder) {
    const { old, schema } = FILES;
    const { [old]: _old, [schema]: _schema, ...edited } = workspace.files;
    return { ...optionsState(), files: { ...folder, ...edited }, objects: false, ...parametersOf(workspace.files, { old, schema }) };
  }
  const text = { [FILES.text]: workspace.files[FILES.text] };
  return { ...optionsState(), text, objects: true, ...parametersOf(workspace.files, FILES) };
}

function restore(given) {
  restoreOptions(given);
  folder = given.objects === false ? given.files : undefined;
  byId("panes").classList.toggle("of-folder", Boolean(folder));
  const { [FILES.text]: text, ...others } = filesOf(given, FILES);
  const [first] = Object.keys(folder ?? {});
  workspace.replaceAll({ ...(folder ? { [first]: folder[first] } : { [FILES.text]: text }), ...others });
  if (folder) workspace.show(first);
}

async function openFolder(finding) {
  try {
    const found = (await finding).sort(([one], [other]) => (one < other ? -1 : 1));
    if (!found.length) return say("There is no YAML or JSON in that.");
    // The server knows a folder's files by the folders in their names.
    const top = found.some(([path]) => path.includes("/")) ? "" : "./";
    const files = Object.fromEntries(await Promise.all(found.map(async ([path, file]) => [top + path, await file.text()])));
    const { schema, old, ...now } = state();
    const own = schema?.[FILES.schema] === start.schema ? undefined : schema;
    undoable(`Opened ${found.length} file${found.length === 1 ? "" : "s"}, and no hidden one.`, () => restore({ ...now, schema: own, files, objects: false }));
  } catch {
    say("Some of that cannot be read, so nothing was opened.");
  }
}

// Ahead of the editor's own handler, which goes to the line. A tab changes no answer.
function giveATab({ target }) {
  const { file } = target.closest("button.place")?.dataset ?? {};
  if (!folder || !Object.hasOwn(folder, file) || workspace.session(file)) return;
  isOnlyLooking = true;
  workspace.update({ [file]: folder[file] });
  isOnlyLooking = false;
  workspace.annotate(JSON.parse(byId("outcome").textContent).findings);
}

function changed() {
  if (isOnlyLooking) return;
  if (!folder) mark(workspace.session(FILES.text), [], "pruned");
  page.refreshSoon();
}

function show(outcome, sent, isFresh) {
  workspace.annotate(outcome.findings);
  byId("stale").hidden = "stored" in outcome || !stored.getValue();
  if (folder || !("stored" in outcome)) return;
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
byId("findings").addEventListener("click", giveATab);
byId("open-folder").addEventListener("change", ({ target: input }) => {
  if (input.files.length) openFolder(chosenFolder(input, IN_A_REPOSITORY));
  input.value = "";
});
byId("close-folder").addEventListener("click", () => undoable("Closed the folder.", () => restore({ ...start, ...optionsState() })));
onFolderDropped(openFolder, IN_A_REPOSITORY);
onOptionChanged(changed);
onFileChosen(byId("open"), (text) => workspace.update({ [workspace.current]: text }));
