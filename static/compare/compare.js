import { Workspace } from "../editor/editor.js";
import { byId, live, onFilesChosen, onRemoveClicked, openPage, say, textOf, undoable } from "../editor/live.js";
import { optionsState, restoreOptions } from "../editor/options.js";
import { chosenFolder } from "../review/folders.js";

const SIDES = ["old", "new"];
const ACCEPTED = "accepted.yaml";
// As the browser names a second download, or as such a file begins.
const isAccepted = ([name, text]) => /^accepted( ?\(\d+\))?\.ya?ml$/.test(name) || /^- \{?code:/m.test(text);
const IN_A_REPOSITORY = /\.(ya?ml|json)$|(^|\/)(Kustomization|\.sourceignore)$/;
const MOST_TABS = 12;
const filled = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text.trim()));
const orNone = (files) => (Object.keys(files).length ? files : undefined);

// The manifests of a large folder. Only those that someone looks at get a tab.
let folder = {};

const sides = Object.fromEntries(SIDES.map((side) => [side, new Workspace(changed, `${side}-`, `The ${side} side`)]));
const more = new Workspace(changed, "", "Manifests and accepted changes");
const page = live({ start: JSON.parse(byId("start").textContent), state, restore, show, aside, queryOf });

function state() {
  const { [ACCEPTED]: accepted = "", ...manifests } = more.files;
  const versions = SIDES.map((side) => byId(`${side}-version`).value.trim());
  return {
    ...optionsState(),
    ...Object.fromEntries(SIDES.map((side) => [side, byId(side).value || orNone(filled(sides[side].files))])),
    kind: byId("kind").value.trim(),
    only: [...byId("category").value.split(","), byId("breaking").checked && "breaking"].filter(Boolean),
    versions: versions.every(Boolean) ? versions : undefined,
    descriptions: byId("descriptions").checked,
    manifests: orNone(filled({ ...folder, ...manifests })),
    accept: orNone(filled({ [ACCEPTED]: accepted })),
    patch: orNone(filled({ "patch.yaml": byId("patch").value })),
  };
}

// Where nothing is pasted, a plain address says it all.
function queryOf(given) {
  const pairs = Object.entries(given).flatMap(([name, value]) => [value].flat().filter(Boolean).map((each) => [name, each]));
  return pairs.some(([, value]) => typeof value === "object") ? null : new URLSearchParams(pairs);
}

// The files of a side for which a release is chosen, and a version that still lacks its partner.
function aside() {
  const hidden = SIDES.filter((side) => byId(side).value).map((side) => [side, orNone(filled(sides[side].files))]);
  const versions = SIDES.map((side) => byId(`${side}-version`).value.trim());
  return { ...Object.fromEntries(hidden), version: versions.every(Boolean) || !versions.some(Boolean) ? undefined : versions };
}

// A link may ask for what the list lacks. It is then offered too, and the server judges it.
function offer(select, value = "", label = value) {
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(label, value));
  select.value = value;
}

function restore(given, { aside: putAway } = {}) {
  for (const [index, side] of SIDES.entries()) {
    const isText = typeof given[side] === "string" && /\s/.test(given[side]);
    const files = isText ? { [`${side}.yaml`]: given[side] } : typeof given[side] === "object" && given[side];
    offer(byId(side), files ? "" : (given[side] ?? ""));
    sides[side].replaceAll(files || putAway?.[side] || { [`${side}.yaml`]: "" });
    byId(`${side}-version`).value = given.versions?.[index] ?? putAway?.version?.[index] ?? "";
  }
  const only = [given.only ?? []].flat().filter(Boolean);
  const categories = [...new Set(only)].filter((each) => each !== "breaking");
  byId("kind").value = given.kind ?? "";
  offer(byId("category"), categories.join(","), `Only ${categories.join(" and ")} changes`);
  byId("breaking").checked = only.includes("breaking");
  byId("descriptions").checked = given.descriptions;
  showManifests(given.manifests ?? { "manifests.yaml": "" }, textOf(given.accept));
  const gate = given.gate === "manifests" ? given.gate : "";
  restoreOptions({ ...given, gate });
  byId("patch").value = textOf(given.patch);
  byId("models").open = [...byId("models").querySelectorAll("[data-option], textarea")].some((each) => (each.type === "checkbox" ? each.checked : each.value));
  byId("more").open = Boolean(given.manifests || given.accept || gate);
}

function showManifests(files, accepted) {
  const entries = Object.entries(files);
  folder = entries.length > MOST_TABS ? files : {};
  byId("close-folder").hidden = !orNone(folder);
  byId("remove-file").hidden = Boolean(orNone(folder));
  more.replaceAll({ ...(orNone(folder) ? Object.fromEntries(entries.slice(0, 1)) : files), [ACCEPTED]: accepted });
}

async function openFolder(found) {
  if (!found.length) return say("There is no YAML or JSON in that.");
  try {
    // The server knows a folder's files by the folders in their names.
    const top = found.some(([path]) => path.includes("/")) ? "" : "./";
    const files = await Promise.all(found.map(async ([path, file]) => [top + path, await file.text()]));
    undoable(`Opened ${files.length} file${files.length === 1 ? "" : "s"}.`, () => showManifests(Object.fromEntries(files), more.files[ACCEPTED]));
  } catch {
    say("A file in that folder cannot be read.");
  }
}

function changed() {
  for (const part of document.querySelectorAll("[data-files]")) part.hidden = Boolean(byId(part.dataset.files).value);
  page.refreshSoon();
}

function show({ findings }, sent) {
  byId("shown").elements.state.value = sent;
  // A finding with no side is on the manifests, or on what both sides hold alike.
  for (const side of SIDES) sides[side].annotate(findings.filter((each) => each.side === side || (!each.side && !(each.file in more.files))));
  more.annotate(findings.filter((each) => !each.side));
}

function openMore(files) {
  const entries = Object.entries(files);
  const accepted = entries.filter(isAccepted).map(([, text]) => text);
  const manifests = Object.fromEntries(entries.filter((each) => !isAccepted(each)));
  if (orNone(manifests)) more.add(manifests, [ACCEPTED]);
  if (!accepted.length) return;
  more.update({ [ACCEPTED]: accepted.join("\n---\n") });
  more.show(ACCEPTED);
}

const follow = (button) => button && openPage(button.dataset.follow, JSON.parse(button.previousElementSibling.textContent));

for (const side of SIDES) {
  byId(side).addEventListener("change", changed);
  onFilesChosen(byId(`${side}-open`), (files) => sides[side].add(files));
  onRemoveClicked(byId(`${side}-remove`), sides[side]);
}
onFilesChosen(byId("open"), openMore);
byId("open-folder").addEventListener("change", ({ target: input }) => {
  if (input.files.length) openFolder(chosenFolder(input, IN_A_REPOSITORY));
  input.value = "";
});
byId("close-folder").addEventListener("click", () => undoable("Closed the folder.", () => showManifests({ "manifests.yaml": "" }, more.files[ACCEPTED])));
onRemoveClicked(byId("remove-file"), more);
for (const id of ["options", "models", "gate", "exclude"]) byId(id).addEventListener("input", changed);
byId("findings").addEventListener("click", ({ target }) => {
  if (target.dataset.follow) follow(target);
  const { file } = target.dataset;
  if (Object.hasOwn(folder, file) && !more.session(file)) more.update({ [file]: folder[file] });
  if (!("unfilter" in target.dataset)) return;
  byId("category").value = "";
  byId("breaking").checked = false;
  changed();
});
byId("findings").addEventListener("htmx:afterSwap", ({ target }) => follow(target.querySelector("[data-follow]")));
