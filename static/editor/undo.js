// Undo for what a button does to a whole page: an example, an opened file, a fix in several files.
import { say } from "../base/notice.js";
import { keep, kept } from "./drafts.js";
import { workspaces } from "./editor.js";

const KEY = `undo:${location.pathname}`;
const STEPS_KEPT_OVER_RELOAD = 5;

const stacks = { undo: [], redo: [] };
const texts = () => JSON.stringify(workspaces.map(({ files }) => files));
let page;

// `snapshot()` gives all that the page holds, and `open(snapshot)` puts it back.
export async function startUndo(snapshot, open) {
  page = { snapshot, open };
  Object.assign(stacks, await kept(KEY));
  showButtons();
}

// Runs `change`, says `done`, such as "Removed a step.", and lets Undo take it back.
export function undoable(done, change, before = page.snapshot()) {
  say(done);
  change();
  const { state, aside } = page.snapshot();
  if (JSON.stringify([state, aside]) === JSON.stringify([before.state, before.aside])) return;
  push("undo", done, before);
  stacks.redo = [];
  changed();
}

// Of the text that is put away, a step holds only what it changed. The rest may be edited later.
function push(stack, done, before) {
  const after = page.snapshot().aside;
  const touched = Object.entries(before.aside ?? {}).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(after[key]));
  stacks[stack].push({ done, snapshot: { ...before, aside: Object.fromEntries(touched) }, texts: texts() });
}

function move(from, to) {
  const { done, snapshot } = stacks[from].pop();
  const left = page.snapshot();
  page.open({ ...snapshot, aside: { ...left.aside, ...snapshot.aside } });
  push(to, done, left);
  say(from === "undo" ? `Undone: ${done}` : done);
  changed();
}

function changed() {
  showButtons();
  const last = (steps) => steps.slice(-STEPS_KEPT_OVER_RELOAD).map(({ done, snapshot }) => ({ done, snapshot }));
  keep(KEY, { undo: last(stacks.undo), redo: last(stacks.redo) });
}

function showButtons() {
  for (const [name, steps] of Object.entries(stacks)) {
    Object.assign(document.getElementById(name), { disabled: !steps.length, title: steps.at(-1)?.done ?? "" });
  }
  document.getElementById("redo").hidden = !stacks.redo.length;
}

document.getElementById("undo").addEventListener("click", () => move("undo", "redo"));
document.getElementById("redo").addEventListener("click", () => move("redo", "undo"));

// The keys take back what was typed since the last step, as the editor does, and then the step.
document.addEventListener(
  "keydown",
  (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    if (event.target.matches("textarea:not(.editor > *), input:not([type=file], [type=checkbox])")) return;
    const [from, to] = key === "y" || event.shiftKey ? ["redo", "undo"] : ["undo", "redo"];
    event.preventDefault();
    event.stopPropagation();
    if (stacks[from].at(-1)?.texts === texts()) move(from, to);
    else workspaces.reduce((last, each) => (each.usedAt > last.usedAt ? each : last)).editor[from]();
  },
  true,
);
