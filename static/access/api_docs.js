// Swagger UI has a dark theme, behind a class.
const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", follow);
follow();

// What it draws is hard to use with a keyboard or a screen reader, and it has no setting for that.
const MENDS = {
  // The button around such a link does the same, and sets the address too.
  ".opblock-summary-control a[href]": (link) => link.removeAttribute("href"),
  "pre.microlight:not([tabindex])": (code) => code.setAttribute("tabindex", "0"),
  "textarea:not([aria-label])": (body) => body.setAttribute("aria-label", "Request body"),
  "tr[data-param-name] select:not([aria-label])": (choice) =>
    choice.setAttribute("aria-label", choice.closest("tr").dataset.paramName),
  // It would send each field of a form that was not filled in.
  ".parameter__empty_value_toggle input:checked:enabled:not([data-cleared])": (box) => {
    box.dataset.cleared = "";
    box.click();
  },
};
new MutationObserver(() => {
  for (const [selector, mend] of Object.entries(MENDS)) document.querySelectorAll(selector).forEach(mend);
}).observe(document.documentElement, { childList: true, subtree: true });
