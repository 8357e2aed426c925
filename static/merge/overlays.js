import { Workspace } from "../editor/editor.js";
import { byId, live, onExampleChosen, undoable } from "../editor/live.js";
import { opened } from "../editor/opening.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";
import { chosenFolder } from "../review/folders.js";
import { onFolderDropped, openFolder } from "./folder.js";

const UNRESTRICTED = "LoadRestrictionsNone";

const changed = () => page.refreshSoon();
const workspace = new Workspace(changed, "", "The files");
const page = live({ start: onExampleChosen(restore), state, restore, show: ({ findings }) => workspace.annotate(findings) });

function state() {
  return { ...optionsState(), kustomization: workspace.files, load_restrictor: byId("unrestricted").checked ? UNRESTRICTED : undefined };
}

function restore(given) {
  restoreOptions(given);
  byId("unrestricted").checked = given.load_restrictor === UNRESTRICTED;
  workspace.replaceAll(given.kustomization);
}

const take = (files) => undoable(opened(Object.keys(files)), () => workspace.replaceAll(files));

onOptionChanged(changed);
onFolderDropped(take);
byId("unrestricted").addEventListener("change", changed);
byId("open-folder").addEventListener("change", ({ target: input }) => {
  if (input.files.length) openFolder(chosenFolder(input), take);
  input.value = "";
});
