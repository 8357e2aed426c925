import { Workspace, makeViewer, showText } from "../editor/editor.js";
import { byId, live, say } from "../editor/live.js";

const request = byId("request");
const options = byId("options");
const language = byId("language");
const start = JSON.parse(byId("start").textContent);
const yaml = makeViewer("yaml", "The CRD as YAML");
const workspace = new Workspace(changed);
const page = live({ start, state, restore, show });
// What was typed in each language, so that switching back and forth loses nothing.
const drafts = { ...start.starters };
let shownLanguage;
let findings = [];

function state() {
  const given = { language: language.value, files: workspace.files };
  for (const input of options.elements) {
    const value = input.type === "checkbox" ? input.checked : input.value;
    if (value) given[input.name] = value;
  }
  return given;
}

function restore(given) {
  language.value = shownLanguage = given.language;
  options.reset();
  for (const input of options.elements) {
    if (input.name in given) input[input.type === "checkbox" ? "checked" : "value"] = given[input.name];
  }
  workspace.replaceAll(given.files);
}

// A fix is a list of positions in the text that it was made for.
function disableFixes() {
  for (const button of document.querySelectorAll("#findings [data-fix]")) button.disabled = true;
}

function changed() {
  disableFixes();
  byId("remove-file").disabled = Object.keys(workspace.files).length < 2;
  page.refreshSoon();
}

function show(outcome, sent, isFresh) {
  findings = outcome.findings;
  workspace.annotate(findings);
  if (!isFresh) disableFixes();
  byId("stale").hidden = Boolean(outcome.yaml) || !yaml.getValue();
  if (!outcome.yaml) return;
  showText(yaml, outcome.yaml);
  byId("last-good").elements.state.value = sent;
  byId("download").value = `${outcome.names.length > 1 ? "crds" : outcome.names[0]}.yaml`;
  for (const input of document.querySelectorAll("[data-crds]")) input.value = outcome.yaml;
  for (const button of document.querySelectorAll("[data-needs-crds]")) button.disabled = false;
}

async function post(url, init) {
  try {
    const reply = await (await fetch(url, { method: "POST", ...init })).json();
    say((reply.findings ?? []).map(({ file, message }) => (file ? `${file}: ${message}` : message)).join(" "));
    return reply.files;
  } catch {
    say("The server did not answer.");
  }
}

async function applyFix({ edits }) {
  const before = workspace.files;
  const body = JSON.stringify({ files: before, edits });
  const files = await post(request.dataset.fixUrl, { body, headers: { "Content-Type": "application/json" } });
  if (files && JSON.stringify(before) === JSON.stringify(workspace.files)) workspace.update(files);
}

function showView(view) {
  for (const button of byId("views").children) {
    button.ariaPressed = button.dataset.view === view;
    byId(button.dataset.view).hidden = button.dataset.view !== view;
  }
  yaml.resize(true);
}

function switchTo(next, files) {
  drafts[shownLanguage] = workspace.files;
  language.value = shownLanguage = next;
  workspace.replaceAll(files ?? drafts[next]);
}

request.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  for (const toggle of document.querySelectorAll("#trees .toggle")) {
    formData.append(toggle.ariaExpanded === "true" ? "opened" : "closed", toggle.value);
  }
  if (byId("notes")?.open) formData.set("notes", "open");
});

document.addEventListener("click", ({ target }) => {
  const { finding, fix, compare, view } = target.closest("button")?.dataset ?? {};
  if (compare !== undefined) byId("ways").scrollIntoView();
  if (view) showView(view);
  if (fix) applyFix(findings[finding].fixes[fix]);
});

options.addEventListener("input", changed);
options.addEventListener("submit", (event) => event.preventDefault());
language.addEventListener("change", () => switchTo(language.value));
byId("download").addEventListener("click", ({ target }) => download(target.value, yaml.getValue()));

byId("add-file").addEventListener("click", () => {
  const name = prompt("The new file's name", language.value === "go" ? "more_types.go" : "more_models.py")?.trim();
  if (!name) return;
  workspace.update({ [name]: workspace.files[name] ?? "" });
  workspace.show(name, 1);
});

byId("remove-file").addEventListener("click", () => {
  if (confirm(`Remove ${workspace.current} from this preview?`)) workspace.removeCurrent();
});

byId("open").addEventListener("change", async ({ target: input }) => {
  const body = new FormData(request);
  for (const file of input.files) body.append("files", file);
  input.value = "";
  const files = await post(request.dataset.openUrl, { body });
  if (!files) return;
  const names = Object.keys(files);
  if (!names.length) return say("There is no Go or Python file in that.");
  switchTo(names.some((name) => name.endsWith(".go")) ? "go" : "python", files);
});
