import { Workspace } from "../editor/editor.js";
import { byId, live, onFilesChosen, onRemoveClicked, textOf } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";

// The tab that is the API's `old`.
const INSTALLED = "installed.yaml";

const workspace = new Workspace(() => page.refreshSoon());
const page = live({
  start: { files: { "crd.yaml": "" }, strict: true },
  state,
  restore,
  show: ({ findings }) => workspace.annotate(findings),
});

function state() {
  const { [INSTALLED]: installed = "", ...files } = workspace.files;
  return { files, old: installed.trim() ? { [INSTALLED]: installed } : undefined, ...optionsState() };
}

function restore(given) {
  restoreOptions(given);
  const old = typeof given.old === "object" ? Object.values(given.old).join("\n---\n") : textOf(given.old);
  // An older link may have a file of that name, which is a CRD to check.
  const files = Object.entries(given.files).map(([name, text]) => [name === INSTALLED ? `./${name}` : name, text]);
  workspace.replaceAll({ ...Object.fromEntries(files), [INSTALLED]: old });
}

function open(files) {
  if (workspace.current === INSTALLED) workspace.update({ [INSTALLED]: Object.values(files).join("\n---\n") });
  else workspace.add(files, [INSTALLED]);
}

onOptionChanged(() => page.refreshSoon());
onFilesChosen(byId("open"), open);
onRemoveClicked(byId("remove-file"), workspace, [INSTALLED]);
