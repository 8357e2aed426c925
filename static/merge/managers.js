import { Workspace } from "../editor/editor.js";
import { byId, filesOf, live, onExampleChosen, onFileChosen, parametersOf, textOf, undoable } from "../editor/live.js";
import { onOptionChanged, optionsState, restoreOptions } from "../editor/options.js";

const SCHEMA = { schema: "schema.yaml" };
const fileName = (index) => `step-${index + 1}.yaml`;
const control = (row, name) => row.querySelector(`[name=${name}]`);

const changed = () => page.refreshSoon();
const workspace = new Workspace(changed);
const page = live({ start: onExampleChosen(restore), state, restore, show: ({ findings }) => workspace.annotate(findings) });

function state() {
  const steps = [...byId("steps").children].map((row, index) => ({
    manager: control(row, "manager").value,
    force: control(row, "mode").value === "force",
    operation: control(row, "mode").value === "update" ? "update" : "apply",
    object: { [fileName(index)]: workspace.files[fileName(index)] },
  }));
  return { ...optionsState(), steps, ...parametersOf(workspace.files, SCHEMA) };
}

function restore(given) {
  restoreOptions(given);
  byId("steps").replaceChildren(...given.steps.map((step, index) => rowOf(step, index, given.steps.length)));
  const files = given.steps.map((step, index) => [fileName(index), textOf(step.object)]);
  workspace.replaceAll({ ...Object.fromEntries(files), ...filesOf(given, SCHEMA) });
}

function rowOf({ manager, force, operation }, index, count) {
  const row = byId("step").content.firstElementChild.cloneNode(true);
  Object.assign(control(row, "file"), { textContent: fileName(index), onclick: () => workspace.show(fileName(index)) });
  control(row, "manager").value = manager;
  control(row, "mode").value = force ? "force" : (operation ?? "apply");
  // The second click of a double click falls on the next step's button.
  const remove = ({ detail }) => detail < 2 && edit(`Removed step ${index + 1}.`, (steps) => steps.splice(index, 1));
  Object.assign(control(row, "remove"), { disabled: count === 1, onclick: remove });
  return row;
}

function edit(done, change) {
  const given = state();
  change(given.steps);
  undoable(done, () => restore(given));
}

byId("add").addEventListener("click", () => {
  edit("Added a step.", (steps) => steps.push(steps.at(-1)));
  workspace.show(fileName(byId("steps").children.length - 1));
});
byId("steps").addEventListener("input", changed);
onOptionChanged(changed);
onFileChosen(byId("open"), (text) => workspace.update({ [workspace.current]: text }));
