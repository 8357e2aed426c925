import { Workspace } from "../editor/editor.js";
import { byId, live, onFilesChosen, onRemoveClicked } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";

const workspace = new Workspace(() => page.refreshSoon());
const page = live({
  start: { files: { "crd.yaml": "" }, strict: true },
  state: () => ({ files: workspace.files, ...optionsState() }),
  restore,
  show: ({ findings }) => workspace.annotate(findings),
});

function restore(given) {
  restoreOptions(given);
  workspace.replaceAll(given.files);
}

onOptionChanged(() => page.refreshSoon());
onFilesChosen(byId("open"), (files) => workspace.add(files));
onRemoveClicked(byId("remove-file"), workspace);
