// Searches and explains the fields of schemas that are not imported.
import { Workspace } from "../editor/editor.js";
import { byId, live, onFilesChosen, onRemoveClicked } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";

const changed = () => page.refreshSoon();
const workspace = new Workspace(changed);
const page = live({
  start: { schema: { "schema.yaml": "" } },
  state: () => ({ schema: workspace.files, ...optionsState() }),
  restore,
  show: ({ findings }) => workspace.annotate(findings),
});

function restore(given) {
  restoreOptions(given);
  workspace.replaceAll(given.schema);
}

byId("findings").addEventListener("click", (event) => {
  const control = event.target.closest("[data-target], [data-kind] a");
  if (!control) return;
  event.preventDefault();
  // A link in a field's description is to another path of the same kind.
  const linked = () => `${control.closest("[data-kind]").dataset.kind}.${new URL(control.href).searchParams.get("path")}`;
  const { target = linked(), apiVersion } = control.dataset;
  byId("target").value = target;
  if (apiVersion || !target) byId("api_version").value = apiVersion ?? "";
  changed();
});

onOptionChanged(changed);
onFilesChosen(byId("open"), (files) => workspace.add(files));
onRemoveClicked(byId("remove-file"), workspace);
