import { Workspace } from "../editor/editor.js";
import { byId, filesOf, live, onExampleChosen, onFileChosen, openPage, parametersOf } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";
import { onFolderDropped } from "./folder.js";

// The API's parameter for each tab.
const LEFT = { base: "base.yaml", last_applied: "last-applied.yaml", schema: "schema.yaml" };
const RIGHT = { patch: "patch.yaml", openapi: "openapi.yaml" };

const changed = () => page.refreshSoon();
const left = new Workspace(changed, "", "The base");
const right = new Workspace(changed, "patch-", "The patch");
const page = live({ start: onExampleChosen(restore), state, restore, show });

function state() {
  return {
    ...optionsState(),
    object: byId("object").value.trim(),
    merge_key: byId("merge-keys").value.split(/\s+/).filter(Boolean),
    ...parametersOf(left.files, LEFT),
    ...parametersOf(right.files, RIGHT),
  };
}

function restore(given) {
  restoreOptions(given);
  byId("merge-keys").value = (given.merge_key ?? []).join(" ");
  byId("object").value = given.object ?? "";
  left.replaceAll(filesOf(given, LEFT));
  right.replaceAll(filesOf(given, RIGHT));
}

function show({ findings }) {
  left.annotate(findings);
  right.annotate(findings);
}

onOptionChanged(changed);
for (const id of ["merge-keys", "object"]) byId(id).addEventListener("input", changed);
// A blank tab is not sent, but an empty file that was opened must be reported.
const fill = (side) => (text) => side.update({ [side.current]: text.trim() ? text : "# The file is empty.\n" });
onFileChosen(byId("open"), fill(left));
onFileChosen(byId("patch-open"), fill(right));
onFolderDropped((kustomization) => openPage(byId("to-overlays").pathname, { kustomization }));
