// Sends the source to the server as it is typed, and shows what comes back.
import { Workspace, makeEditor, makeSession } from "./editor.js";
import { fromFragment, toFragment } from "./share.js";

const MILLISECONDS_OF_QUIET = 200;
const LONGEST_FRAGMENT = 1_000_000;

const byId = (id) => document.getElementById(id);
const request = byId("request");
const options = byId("options");
const language = byId("language");
const start = JSON.parse(byId("start").textContent);
const yaml = makeEditor("yaml", "The CRD as YAML");
yaml.setSession(makeSession("crd.yaml", ""));
yaml.setOptions({ readOnly: true, highlightActiveLine: false, showGutter: false });

const workspace = new Workspace(previewSoon);
// What was typed in each language, so that switching back and forth loses nothing.
const drafts = { ...start.starters };
let shownLanguage;
let timer;
let sent;
let outcome = { findings: [] };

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

function previewSoon() {
  // A fix is a list of positions in the text that it was made for.
  for (const button of document.querySelectorAll("#findings [data-fix]")) button.disabled = true;
  clearTimeout(timer);
  timer = setTimeout(() => htmx.trigger(request, "preview"), MILLISECONDS_OF_QUIET);
}

async function keepInAddress() {
  const fragment = await toFragment(state());
  const fits = fragment.length < LONGEST_FRAGMENT;
  history.replaceState(null, "", location.pathname + (fits ? fragment : ""));
  return fits;
}

function say(message) {
  byId("notice").textContent = message;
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

request.addEventListener("htmx:configRequest", ({ detail: { formData } }) => {
  sent = JSON.stringify(state());
  formData.set("state", sent);
  for (const toggle of document.querySelectorAll("#trees .toggle")) {
    formData.append(toggle.ariaExpanded === "true" ? "opened" : "closed", toggle.value);
  }
  keepInAddress();
});

byId("findings").addEventListener("htmx:afterSwap", () => {
  outcome = JSON.parse(byId("outcome")?.textContent ?? '{"findings": []}');
  workspace.annotate(outcome.findings);
  if (sent !== JSON.stringify(state())) previewSoon();
  byId("stale").hidden = Boolean(outcome.yaml) || !yaml.getValue();
  if (!outcome.yaml) return;
  const scroll = yaml.session.getScrollTop();
  yaml.session.setValue(outcome.yaml);
  yaml.session.setScrollTop(scroll);
  byId("last-good").elements.state.value = sent;
  byId("save").elements.text.value = outcome.yaml;
  byId("download").value = `${outcome.names.length > 1 ? "crds" : outcome.names[0]}.yaml`;
  byId("download").disabled = byId("save").querySelector("button").disabled = false;
});

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  const { file, line, finding, fix, compare, view } = target.closest("button")?.dataset ?? {};
  if (line) workspace.show(file, Number(line));
  if (compare !== undefined) byId("ways").scrollIntoView();
  if (view) {
    for (const button of byId("views").children) {
      button.ariaPressed = button.dataset.view === view;
      byId(button.dataset.view).hidden = button.dataset.view !== view;
    }
    yaml.resize(true);
  }
  if (fix) {
    const before = workspace.files;
    const body = JSON.stringify({ files: before, edits: outcome.findings[finding].fixes[fix].edits });
    const files = await post(request.dataset.fix, { body, headers: { "Content-Type": "application/json" } });
    if (files && JSON.stringify(before) === JSON.stringify(workspace.files)) workspace.update(files);
  }
});

options.addEventListener("input", previewSoon);
options.addEventListener("submit", (event) => event.preventDefault());

function switchTo(next, files) {
  drafts[shownLanguage] = workspace.files;
  language.value = shownLanguage = next;
  workspace.replaceAll(files ?? drafts[next]);
}
language.addEventListener("change", () => switchTo(language.value));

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
  const files = await post(request.dataset.open, { body });
  if (!files) return;
  const names = Object.keys(files);
  if (!names.length) return say("There is no Go or Python file in that.");
  // Back returns to what was in the editor.
  await keepInAddress();
  history.pushState(null, "", location.href);
  switchTo(names.some((name) => name.endsWith(".go")) ? "go" : "python", files);
});

byId("download").addEventListener("click", ({ target }) => {
  const href = URL.createObjectURL(new Blob([yaml.getValue()], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: target.value }).click();
  URL.revokeObjectURL(href);
});

byId("share").addEventListener("click", async () => {
  if (!(await keepInAddress())) return say("These files are too large for a link.");
  try {
    await navigator.clipboard.writeText(location.href);
    say("The link is copied.");
  } catch {
    say("Copy the link from the address bar.");
  }
});

async function openAddress() {
  try {
    restore((await fromFragment(location.hash)) ?? start);
  } catch {
    restore(start);
    say("The link is damaged or cut short, so an example is shown.");
  }
}
window.addEventListener("hashchange", () => location.hash !== "#main" && openAddress());
// The page's deferred scripts have run by now, but htmx starts only once the document is loaded.
document.addEventListener("DOMContentLoaded", openAddress);
