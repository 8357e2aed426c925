import { Workspace } from "../editor/editor.js";
import { byId, live, onFilesChosen, onRemoveClicked } from "../editor/live.js";

const workspace = new Workspace(() => page.refreshSoon());
const page = live({
  start: { files: { "crd.yaml": "" }, strict: true },
  state: () => ({ files: workspace.files, strict: byId("strict").checked }),
  restore,
  show: ({ findings }) => workspace.annotate(findings),
});

// A link that does not say `strict` is from when the page was lenient.
function restore({ files, strict = false }) {
  byId("strict").checked = strict;
  workspace.replaceAll(files);
}

byId("strict").addEventListener("change", () => page.refreshSoon());
onFilesChosen(byId("open"), (files) => workspace.add(files));
onRemoveClicked(byId("remove-file"), workspace);
