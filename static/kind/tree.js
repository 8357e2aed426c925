// Opening and closing rows of a field tree, by mouse and by arrow keys.
const toggleOf = (name) => name.parentElement.querySelector(".toggle");
const isOpen = (toggle) => toggle?.getAttribute("aria-expanded") === "true";

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".tree .toggle")) return;
  target.setAttribute("aria-expanded", !isOpen(target));
  target.parentElement.nextElementSibling.hidden = !isOpen(target);
});

document.addEventListener("keydown", (event) => {
  const name = event.target.closest(".tree .name");
  if (!name || event.altKey || event.metaKey) return;
  const visible = [...name.closest(".tree").querySelectorAll(".name")].filter((each) => each.offsetParent);
  const step = (by) => visible[visible.indexOf(name) + by]?.focus();
  const toggle = toggleOf(name);
  const parentName = name.closest("ul:not(.tree)")?.previousElementSibling.querySelector(".name");
  const action = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowRight: () => (isOpen(toggle) ? step(1) : toggle?.click()),
    ArrowLeft: () => (isOpen(toggle) ? toggle.click() : parentName?.focus()),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
