// The source on the Preview page: its languages, files, options and fixes.
import { Workspace } from "../editor/editor.js";
import { byId, live, onRemoveClicked, say, undoable } from "../editor/live.js";
import { opened } from "../editor/opening.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";
import { filesFrom } from "../editor/server_files.js";
import { forgetSave, lineNow, showResult, shownView, showView } from "./results.js";

const SUFFIXES = { go: ".go", python: ".py" };
const GO_FILE = /\.go$|(^|\/)(go\.mod|go\.work|modules\.txt)$/;

const language = byId("language");
const start = JSON.parse(byId("start").textContent);
const workspace = new Workspace(changed);
const page = live({ start, state, restore, show, aside: allDrafts, view: () => ({ result: shownView() }) });
// What was typed in each language, so that switching back and forth loses nothing.
let drafts = {};
let shownLanguage;
let findings = [];

function allDrafts() {
  return { ...drafts, [shownLanguage]: workspace.files };
}

function state() {
  return { language: shownLanguage, files: workspace.files, ...optionsState() };
}

function restore(given, { aside, view }) {
  drafts = { ...start.starters, ...aside };
  language.value = shownLanguage = given.language ?? languageOf(Object.keys(given.files)) ?? "go";
  restoreOptions(given);
  workspace.replaceAll(given.files);
  showView(view?.result);
}

// A fix is a list of positions in the text that it was made for.
function disableFixes() {
  for (const button of document.querySelectorAll("#findings [data-fix]")) button.disabled = true;
}

function changed() {
  disableFixes();
  forgetSave();
  page.refreshSoon();
}

function show(outcome, sent, isFresh) {
  findings = outcome.findings;
  workspace.annotate(findings);
  if (!isFresh) disableFixes();
  showResult(outcome, sent);
}

async function applyFix(finding, { edits }) {
  const before = JSON.stringify(workspace.files);
  const body = JSON.stringify({ ...state(), edits });
  const files = await filesFrom(byId("findings").dataset.fixUrl, { body, headers: { "Content-Type": "application/json" } });
  if (!files || before !== JSON.stringify(workspace.files)) return;
  // The edit that is nearest to the finding, and not the import that goes with it.
  const distance = ({ file, line }) => (file === finding.file ? Math.abs(line - finding.line) : Number.MAX_SAFE_INTEGER - line);
  const { file, line } = edits.reduce((nearest, each) => (distance(each) < distance(nearest) ? each : nearest));
  const above = edits.filter((each) => each.file === file && each.line < line);
  const added = above.reduce((sum, each) => sum + each.text.split("\n").length - 1 - (each.end_line - each.line), 0);
  undoable(`Edited ${[...new Set(edits.map((each) => each.file))].join(", ")}.`, () => workspace.update(files));
  workspace.show(file, line + added);
}

function languageOf(names) {
  if (names.some((name) => GO_FILE.test(name))) return "go";
  if (names.some((name) => name.endsWith(".py"))) return "python";
}

function switchTo(next) {
  drafts = allDrafts();
  language.value = shownLanguage = next;
  workspace.replaceAll(drafts[next]);
}

// Source takes the place of an example that nobody has edited, and joins anything else.
function addFiles(files) {
  const names = Object.keys(files);
  const next = languageOf(names) ?? shownLanguage;
  if (next !== shownLanguage) switchTo(next);
  const isSource = (name) => name.endsWith(SUFFIXES[next]);
  const held = Object.entries(workspace.files);
  const isExample = [start.files, start.starters[next]].some((example) => held.every(([name, text]) => !isSource(name) || example[name] === text));
  const others = held.filter(([name]) => !isSource(name));
  if (!isExample || !names.some(isSource)) return workspace.add(files);
  workspace.replaceAll({ ...Object.fromEntries(others), ...files });
  if (others.length) workspace.show(names[0]);
}

function moveToOtherLanguage(name) {
  const next = shownLanguage === "go" ? "python" : "go";
  const { [name]: text, ...others } = workspace.files;
  workspace.replaceAll(Object.keys(others).length ? others : start.starters[shownLanguage]);
  addFiles({ [name.replace(/(\.\w+)?$/, SUFFIXES[next])]: text });
}

document.addEventListener("click", ({ target }) => {
  const { finding, fix, view, file, origin, otherLanguage } = target.closest("button")?.dataset ?? {};
  if (view) {
    showView(view);
    page.keepSoon();
  }
  if (fix) applyFix(findings[finding], findings[finding].fixes[fix]);
  if (origin && workspace.session(file)) workspace.show(file, lineNow(file, Number(origin), workspace.session(file).doc.getAllLines()));
  if (otherLanguage) undoable(`Moved ${otherLanguage} to the other language.`, () => moveToOtherLanguage(otherLanguage));
});

onOptionChanged(changed);
byId("options").addEventListener("submit", (event) => event.preventDefault());
language.addEventListener("change", () => switchTo(language.value));

byId("add-file").addEventListener("click", () => {
  const typed = prompt("The new file's name", shownLanguage === "go" ? "more_types.go" : "more_models.py")?.trim();
  if (!typed) return;
  const name = languageOf([typed]) === shownLanguage ? typed : typed + SUFFIXES[shownLanguage];
  undoable(`Added ${name}.`, () => workspace.update({ [name]: workspace.files[name] ?? "" }));
  workspace.show(name, 1);
});

onRemoveClicked(byId("remove-file"), workspace);

byId("open").addEventListener("change", async ({ target: input }) => {
  if (!input.files.length) return;
  const body = new FormData(byId("request"));
  for (const file of input.files) body.append("files", file);
  input.value = "";
  const files = await filesFrom(input.dataset.url, { body });
  if (!files) return;
  if (!languageOf(Object.keys(files))) return say("There is no Go or Python file in that.");
  undoable(opened(Object.keys(files)), () => addFiles(files));
});
