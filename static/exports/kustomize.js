import { Workspace } from "../editor/editor.js";
import { byId, choose, live, onFilesChosen, onRemoveClicked, undoable } from "../editor/live.js";

const BLANK = { "schema.yaml": "" };
const parsed = (id) => JSON.parse(byId(id).textContent);

const changed = () => page.refreshSoon();
const workspace = new Workspace(changed, "", "CRDs");
const page = live({ start: parsed("start"), state, restore, show: ({ findings }) => workspace.annotate(findings) });

function state() {
  const keys = byId("merge-keys").value.split("\n").map((line) => line.trim());
  const files = Object.entries(workspace.files).filter(([, text]) => text.trim());
  return {
    source: chosen(byId("source")),
    kubernetes: chosen(byId("kubernetes")),
    merge_key: keys.filter(Boolean),
    ...(files.length && { schema: Object.fromEntries(files) }),
  };
}

const chosen = (select) => JSON.parse(select.selectedOptions[0].dataset.several ?? "null") ?? select.value;

// A link may name several, which then stand in the list as one choice.
function chooseAll(select, given) {
  const values = [given ?? []].flat().filter(Boolean);
  const label = values.join(" and ");
  if (values.length > 1 && ![...select.options].some(({ value }) => value === label)) {
    select.appendChild(new Option(label)).dataset.several = JSON.stringify(values);
  }
  choose(select, label);
}

function restore({ source, kubernetes, merge_key: keys = [], schema = {} }) {
  chooseAll(byId("source"), source);
  chooseAll(byId("kubernetes"), kubernetes);
  byId("merge-keys").value = [keys].flat().join("\n");
  const files = typeof schema === "string" ? { "schema.yaml": schema } : schema;
  workspace.replaceAll(Object.keys(files).length ? files : BLANK);
}

// With those of the lists around them, without which they have no effect.
function addKeys(offers) {
  const keys = [...state().merge_key, ...offers.flatMap((each) => [...each.needs, each.merge_key])];
  undoable(`Added ${offers.length > 1 ? "the keys" : offers[0].merge_key}.`, () => {
    byId("merge-keys").value = [...new Set(keys)].join("\n");
    changed();
  });
}

byId("findings").addEventListener("click", ({ target }) => {
  if (target.id === "download") download(parsed("outcome").name, parsed("outcome").file);
  if (target.id === "all-keys") addKeys(parsed("suggestions"));
  if (!target.dataset.key) return;
  const offered = parsed("offered").flatMap(({ offers, needs }) => offers.map((each) => ({ ...each, needs })));
  addKeys([[...parsed("suggestions"), ...offered].find((each) => each.merge_key === target.dataset.key)]);
});
onRemoveClicked(byId("remove-file"), workspace);
for (const id of ["source", "kubernetes"]) byId(id).addEventListener("change", changed);
byId("merge-keys").addEventListener("input", changed);
onFilesChosen(byId("open"), (files) => workspace.add(files));
