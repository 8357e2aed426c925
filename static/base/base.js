// What every page does: the search shortcut, menus, links within the page, confirmations and downloads.
document.addEventListener("keydown", (event) => {
  const search = document.querySelector("[data-slash]");
  const isTyping = event.target.closest("input, textarea, select");
  if (event.key === "/" && search && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.select();
  }
  if (event.key !== "Escape") return;
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu.contains(event.target)) menu.querySelector("summary").focus();
    menu.open = false;
  }
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = event.composedPath().includes(menu);
});

// A menu opens under its button, or as near to that as the window allows.
document.addEventListener(
  "toggle",
  ({ target }) => {
    const card = target.matches(".menu[open]") && target.querySelector(".card");
    if (!card) return;
    card.style.translate = "";
    const { left, right } = card.getBoundingClientRect();
    card.style.translate = `${Math.max(8 - left, Math.min(0, document.documentElement.clientWidth - 8 - right))}px`;
  },
  true,
);

// A link within the page leaves the address alone, since that may hold the page's text.
document.addEventListener("click", (event) => {
  const place = document.getElementById(event.target.closest("a[href^='#']")?.getAttribute("href").slice(1));
  if (!place) return;
  event.preventDefault();
  unfold(place);
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
  place.scrollIntoView();
});

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A button that saves the text under its heading as a file.
document.addEventListener("click", ({ target }) => {
  if (target.dataset.save) download(target.dataset.save, target.parentElement.nextElementSibling.textContent);
});

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
