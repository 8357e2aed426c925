// A part of the page is behind from the moment its input changes until the answer to that input
// is shown. Meanwhile a click on what would use it is held, and then made on the new answer.
import { clearNotice, say } from "./notice.js";

const parts = new Map();
let held;

// `hurry()` asks for the answer now. `controls` selects those inside the part that must wait.
// One anywhere else waits if it has `data-waits` with the part's id.
export function markBehind(part, hurry, controls) {
  parts.set(part, { hurry, controls });
  part.ariaBusy = true;
}

export function markCurrent(part) {
  parts.delete(part);
  part.ariaBusy = null;
  if (held?.part !== part) return;
  const { control, likeness } = held;
  held = undefined;
  clearNotice();
  const again = control.isConnected ? control : [...document.querySelectorAll("a, button")].find((each) => likenessOf(each) === likeness);
  if (again && !again.disabled) again.click();
  else say(`The result has changed, and “${control.textContent.trim()}” is no longer part of it.`);
}

// What a control has in common with its successor in the next answer, whose sizes and query differ.
function likenessOf(control) {
  const { id, name, value, pathname, search, dataset, textContent } = control;
  return id || JSON.stringify([name, value, pathname, !control.hasAttribute("download") && search, { ...dataset }, textContent.replace(/\(.*\)/, "")]);
}

function hold(event) {
  const control = event.target.closest("a[href], button");
  if (!control) return;
  if (event.isTrusted) held = undefined;
  for (const [part, { hurry, controls }] of parts) {
    if (control.dataset.waits !== part.id && !(part.contains(control) && control.matches(controls))) continue;
    event.preventDefault();
    event.stopImmediatePropagation();
    held = { part, control, likeness: likenessOf(control) };
    say("Waiting for the current result…");
    return hurry();
  }
}
document.addEventListener("click", hold, true);
document.addEventListener("auxclick", (event) => event.button === 1 && hold(event), true);

// A form that fetches a part as it is filled in, such as a search.
const asked = new WeakMap();
const valuesOf = (form) => String(new URLSearchParams(new FormData(form)));
const partOf = (form) => form?.matches("form[hx-get][hx-target^='#']") && document.querySelector(form.getAttribute("hx-target"));

function formChanged(form) {
  const part = partOf(form);
  if (part) markBehind(part, () => htmx.trigger(form, "submit"), "[download]");
}
document.addEventListener("input", ({ target }) => formChanged(target.form));
document.addEventListener("htmx:beforeRequest", ({ detail: { elt, xhr } }) => {
  if (!partOf(elt)) return;
  asked.set(xhr, [elt, valuesOf(elt)]);
  formChanged(elt);
});
document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  const [form, values] = asked.get(detail.xhr) ?? [];
  if (form && target === partOf(form) && (!form.isConnected || values === valuesOf(form))) markCurrent(target);
});
