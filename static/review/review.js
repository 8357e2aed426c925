// The Review page: a project's files, its base, and the fixes and proofs of its findings.
import { Workspace } from "../editor/editor.js";
import { byId, choose, live, onExampleChosen, onRemoveClicked, openPage, say, undoable } from "../editor/live.js";
import { opened } from "../editor/opening.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";
import { filesFrom } from "../editor/server_files.js";
import { chosenFolder, onFolderDropped } from "./folders.js";

// The choice of a base that was opened. No source can have this name.
const OPENED = "@";
const ARCHIVE = /\.(zip|tar|tgz|gz)$/i;

const changed = () => page.refreshSoon();
const workspace = new Workspace(changed);
const example = onExampleChosen(restore);
const page = live({ start: example, state, restore, show });
const { fixUrl, writeUrl, applyUrl } = byId("findings").dataset;
let baseFiles;
let outcome;

function state() {
  const chosen = byId("base").value;
  return { files: workspace.files, base: (chosen === OPENED ? baseFiles : chosen) || undefined, ...optionsState() };
}

function restore(given) {
  restoreOptions(given);
  setBase(given.base);
  workspace.replaceAll(given.files);
}

function setBase(base) {
  baseFiles = typeof base === "object" ? base : undefined;
  const count = Object.keys(baseFiles ?? {}).length;
  Object.assign(byId("base-files"), { hidden: !count, disabled: !count, textContent: `${count} opened file${count === 1 ? "" : "s"}` });
  choose(byId("base"), baseFiles ? OPENED : base);
}

function show(answer) {
  outcome = answer;
  workspace.annotate(answer.findings);
}

// Single files are all kept. Of a folder or an archive, the server keeps what a review reads.
async function read(files, isFolder) {
  const body = new FormData(byId("request"));
  if (isFolder) {
    const texts = await Promise.all(files.map(async ([path, file]) => [path, await file.text()]));
    body.set("state", JSON.stringify({ files: Object.fromEntries(texts) }));
  } else if (files.some(([name]) => ARCHIVE.test(name))) {
    for (const [, file] of files) body.append("files", file);
  } else return Object.fromEntries(await Promise.all(files.map(async ([name, file]) => [name, await file.text()])));
  return filesFrom(byId("open").dataset.url, { body });
}

async function open(finding, isFolder, take) {
  try {
    const found = await finding;
    const files = await read(found, isFolder);
    if (!files) return;
    if (!Object.keys(files).length) return say("There is no model, CRD or sample in that.");
    undoable(opened(Object.keys(files)), () => take(files, isFolder || found.some(([name]) => ARCHIVE.test(name))));
  } catch {
    say("Some of that cannot be read, so nothing was opened.");
  }
}

// A project takes the place of what is here, as files do of an example that nobody has edited.
function takeProject(files, isWhole) {
  if (isWhole || JSON.stringify(workspace.files) === JSON.stringify(example.files)) workspace.replaceAll(files);
  else workspace.add(files);
}

function takeBase(files) {
  setBase(files);
  changed();
}

for (const [id, take] of Object.entries({ open: takeProject, "open-folder": takeProject, "open-base": takeBase, "open-base-folder": takeBase })) {
  byId(id).addEventListener("change", ({ target: input }) => {
    const isFolder = input.webkitdirectory;
    if (input.files.length) open(isFolder ? chosenFolder(input) : [...input.files].map((file) => [file.name, file]), isFolder, take);
    input.value = "";
  });
}

onFolderDropped((found) => open(found, true, takeProject));

// With no edits, the server applies every safe fix.
async function applyFix(edits) {
  const before = JSON.stringify(workspace.files);
  const files = await filesFrom(fixUrl, { body: JSON.stringify({ ...state(), edits }), headers: { "Content-Type": "application/json" } });
  if (!files || before !== JSON.stringify(workspace.files)) return;
  const names = Object.keys(files);
  if (!names.length) return say("Nothing was edited: in a trial, those fixes made the project worse.");
  undoable(`Edited ${names.length > 3 ? `${names.length} files` : names.join(", ")}.`, () => workspace.update(files));
  workspace.show(edits?.[0].file ?? names[0], edits?.[0].line);
}

function openProof({ proof, yaml }) {
  const shared = { schema: outcome.crds[yaml.crd], all_sources: false, kubernetes: optionsState().kubernetes };
  if (!proof.via.includes("apply")) return openPage(writeUrl, { ...shared, text: yaml.object, old: yaml.old, strict: false });
  openPage(applyUrl, { ...shared, steps: [{ manager: "first", object: yaml.old }, { manager: "second", object: yaml.object }] });
}

byId("findings").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { finding, fix, proof } = button?.dataset ?? {};
  if (button?.id === "fix-all") applyFix();
  if (fix) applyFix(outcome.findings[finding].fixes[fix].edits);
  if (proof) openProof(outcome.findings[proof]);
});

onOptionChanged(changed);
byId("base").addEventListener("change", changed);
onRemoveClicked(byId("remove-file"), workspace);
