// The controls of parts/options.html and parts/source_choice.html, as part of a page's state.
import { byId, choose } from "./live.js";

// The choice of no source at all. No source can have this name.
const NO_SOURCE = "@";

const controls = () => [...document.querySelectorAll("[data-option]")];

export function optionsState() {
  const values = controls().map((each) => [each, each.type === "checkbox" ? each.checked : each.value]);
  const state = Object.fromEntries(values.filter(([each, value]) => value || each.defaultChecked).map(([each, value]) => [each.name, value]));
  const source = byId("source")?.value;
  if (source === undefined) return state;
  return source === NO_SOURCE ? { ...state, all_sources: false } : { ...state, source };
}

export function restoreOptions(given) {
  for (const each of controls()) {
    // A link that does not say `strict` is from when the pages were lenient.
    if (each.type === "checkbox") each.checked = given[each.name] ?? false;
    else if (each.list) each.value = [given[each.name] ?? []].flat().join(",");
    else each.value = [given[each.name] ?? each.querySelector("[selected]")?.value ?? []].flat()[0] ?? "";
  }
  if (byId("source")) choose(byId("source"), given.source || (given.all_sources === false ? NO_SOURCE : ""));
  carryRelease();
}

// Links and forms that lead to another job take the chosen release with them.
function carryRelease() {
  const kubernetes = byId("kubernetes")?.value.trim() ?? "";
  for (const each of document.querySelectorAll("[data-carries-release]")) {
    if (each.matches("a")) each.search = kubernetes && new URLSearchParams({ kubernetes });
    else each.value = kubernetes;
  }
}

byId("kubernetes")?.addEventListener("input", carryRelease);
document.addEventListener("click", ({ target }) => {
  const { release } = target.closest("button")?.dataset ?? {};
  if (!release) return;
  byId("kubernetes").value = release;
  byId("kubernetes").dispatchEvent(new Event("input", { bubbles: true }));
  // The button is about to be replaced.
  byId("findings").focus();
});

export function onOptionChanged(changed) {
  for (const each of controls()) each.addEventListener(each.matches("select, [type=checkbox]") ? "change" : "input", changed);
  byId("source")?.addEventListener("change", changed);
}
