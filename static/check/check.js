import { Workspace } from "../editor/editor.js";
import { byId, live, onFileChosen } from "../editor/live.js";

const FILE = "crd.yaml";

const workspace = new Workspace(() => page.refreshSoon());
const page = live({
  start: { files: { [FILE]: "" } },
  state: () => ({ files: workspace.files }),
  restore: ({ files }) => workspace.replaceAll(files),
  show: ({ findings }) => workspace.annotate(findings),
});

onFileChosen(byId("open"), (text) => workspace.update({ [FILE]: text }));
