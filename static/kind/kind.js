// Keeps the tree, the filter and the version links in step with the field in the panel.
document.querySelector(".tree [aria-current]")?.scrollIntoView({ block: "center" });

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".tree .name")) return;
  target.parentElement.querySelector(".toggle[aria-expanded=false]")?.click();
});

document.getElementById("panel").addEventListener("htmx:afterSwap", ({ currentTarget: panel }) => {
  const path = panel.querySelector("h2")?.dataset.path;
  if (path === undefined) return;
  panel.scrollTop = 0;
  for (const name of document.querySelectorAll(".tree .name")) {
    name.ariaCurrent = name.dataset.path === path ? "true" : null;
  }
  document.querySelector("#filter [name=path]").value = path;
  for (const link of document.querySelectorAll("nav[aria-label=Versions] a")) {
    link.search = new URLSearchParams({ path });
  }
});
