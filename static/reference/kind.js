// A kind's page in an exported site. Rows and the panel are filled from shapes when they are shown.
const MATCHES_SHOWN = 200;
const OWN_FIELDS_SHOWN = 1500;
// A slot is a number between two marks, which in an address are escaped.
const SLOT = /\uFDD0(\d+)\uFDD0|%EF%B7%90(\d+)%EF%B7%90/g;

const shapes = JSON.parse(document.getElementById("shapes").textContent);
const panel = document.getElementById("panel");
const filter = document.getElementById("filter");
const rootPanel = [...panel.childNodes];
const byItem = new Map();
const fields = [...document.querySelectorAll(".tree .row")].map((row) => {
  const [shape, ...lengths] = row.dataset.shape.split(" ").map(Number);
  const [item, name] = [row.parentElement, row.firstElementChild];
  const text = item.querySelector(":scope > p");
  // The tree's script expects a row's list right after it.
  text?.remove();
  const field = {
    item, row, name, lengths,
    shape: shapes[shape],
    path: new URLSearchParams(name.search).get("path"),
    description: text?.textContent ?? "",
    list: item.querySelector(":scope > ul"),
    parent: byItem.get(item.parentElement.parentElement),
  };
  byItem.set(item, field);
  return field;
});
const byPath = new Map(fields.map((field) => [field.path, field]));
const ancestors = (field) => (field.parent ? [...ancestors(field.parent), field.parent] : []);

function filled(html, field) {
  const starts = field.lengths.map((length) => [...field.path].slice(0, length).join(""));
  const values = [field.name.textContent, field.description, ...starts];
  const fill = (text) => text.replace(SLOT, (_, plain, escaped) => (plain ? values[plain] : encodeURIComponent(values[escaped])));
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  const texts = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = fill(texts.currentNode.data);
  for (const element of content.querySelectorAll("[title], [href]")) {
    for (const attribute of element.attributes) attribute.value = fill(attribute.value);
  }
  return content;
}

function draw(field) {
  if (field.isDrawn) return;
  field.isDrawn = true;
  field.row.lastElementChild.replaceWith(filled(field.shape.row, field));
  if (!field.list) return;
  field.toggle = Object.assign(document.createElement("button"), { className: "toggle", tabIndex: -1 });
  field.toggle.setAttribute("aria-label", `Fields of ${field.name.textContent}`);
  field.toggle.setAttribute("aria-expanded", !field.list.hidden);
  field.row.prepend(field.toggle);
}

const drawRowsOf = (list) => [...list.children].filter((item) => !item.hidden).forEach((item) => draw(byItem.get(item)));

function setOpen(field, isOpen) {
  if (!field.list) return;
  field.list.hidden = !isOpen;
  field.toggle?.setAttribute("aria-expanded", isOpen);
  if (isOpen) drawRowsOf(field.list);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const linkTo = (path, label) => Object.assign(element("a", "", label), { href: `?${new URLSearchParams({ path })}` });

// The field at a path, or at its list, or else its nearest ancestor, as after a switch of version.
function fieldAt(path) {
  for (let rest = path; rest; rest = rest.replace(/(\[\]|\{\}|\.?[^.]*)$/, "")) if (byPath.has(rest)) return byPath.get(rest);
}

function show(field) {
  document.querySelector(".tree [aria-current]")?.removeAttribute("aria-current");
  for (const link of document.querySelectorAll("nav[aria-label=Versions] a")) link.search = field ? field.name.search : "";
  panel.scrollTop = 0;
  if (!field) return panel.replaceChildren(...rootPanel);
  const steps = ancestors(field).flatMap((each) => [".", linkTo(each.path, each.name.textContent)]);
  panel.replaceChildren(
    element("p", "trail mono", linkTo(".", document.querySelector("h1").textContent), ...steps),
    filled(field.shape.panel, field),
    element("footer", "muted", element("p", "mono", field.path)),
  );
  for (const each of [...ancestors(field), field]) each.item.hidden = false;
  for (const each of [...ancestors(field), field]) draw(each), setOpen(each, true);
  field.name.setAttribute("aria-current", "true");
}

const chosen = () => fieldAt(new URLSearchParams(location.search).get("path"));

function applyFilter() {
  const { search, marker, immutable, own } = Object.fromEntries(new FormData(filter));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isOutline = !(words.length || marker || immutable);
  const isMatch = ({ shape, path, description }) =>
    (!own || shape.own) && (!immutable || shape.immutable) && (!marker || shape.markers.includes(marker)) &&
    words.every((word) => `${path.replace(/\[\]|\{\}/g, "")} ${path} ${shape.type} ${description}`.toLowerCase().includes(word));
  const isNamed = ({ name }) => words.some((word) => name.textContent.toLowerCase().includes(word));
  const isAll = isOutline && !own;
  const matches = isAll ? [] : fields.filter(isMatch).sort((a, b) => isNamed(b) - isNamed(a));
  const shown = new Set(matches.slice(0, isOutline ? OWN_FIELDS_SHOWN : MATCHES_SHOWN));
  const opened = new Set(isAll ? [byPath.get("spec")] : [...shown].flatMap(ancestors));
  for (const field of fields) {
    // A closed row keeps all of its own, for when it is opened.
    const isListed = isAll || (field.parent && !opened.has(field.parent));
    field.item.hidden = !(isListed || shown.has(field) || opened.has(field));
    field.row.classList.toggle("match", !isOutline && shown.has(field));
  }
  drawRowsOf(document.querySelector(".tree"));
  for (const field of fields) setOpen(field, opened.has(field));
  const counted = matches.length === 1 ? "1 field matches" : `${matches.length.toLocaleString("en")} fields match`;
  const cut = matches.length > shown.size ? `; the first ${shown.size} are shown` : "";
  document.getElementById("count").textContent = isAll ? "" : `${counted}${cut}.`;
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".tree .toggle")) return drawRowsOf(target.parentElement.nextElementSibling);
  const link = target.closest("a[href^='?path=']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  show(chosen());
  chosen()?.row.scrollIntoView({ block: "nearest" });
});
window.addEventListener("popstate", () => show(chosen()));
filter.addEventListener("input", applyFilter);
filter.addEventListener("submit", (event) => event.preventDefault());

const forEditor = document.getElementById("for-editor");
if (forEditor) {
  forEditor.textContent = `# yaml-language-server: $schema=${document.getElementById("schema").href}\n`;
  forEditor.hidden = false;
}
applyFilter();
show(chosen());
chosen()?.row.scrollIntoView({ block: "center" });
