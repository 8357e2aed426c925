// The search of an exported site, across its kinds. The index is loaded at the first word.
const SHOWN = 100;
const form = document.getElementById("search");
const box = form.elements.search;
let loading;

function entries() {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: "assets/search-index.js", onload: resolve, onerror: reject });
    document.head.append(script);
  }).then(() => {
    const { kinds, texts } = window.searchIndex;
    const lower = texts.map((text) => text.toLowerCase());
    return kinds.flatMap((kind) => {
      const paths = [];
      const about = `${kind.kind} ${kind.apiVersion}`.toLowerCase();
      const rows = kind.rows.map(([parent, rest, type, description, own]) => {
        const path = (paths[parent] ?? "") + rest;
        paths.push(path);
        const plain = path.replace(/\[\]|\{\}/g, "").toLowerCase();
        const name = plain.slice(plain.lastIndexOf(".") + 1);
        const place = `${kind.kind.toLowerCase()}.${plain} ${about} ${lower[type]}`;
        return { kind, path, name, place, own, type: texts[type], description: texts[description], words: lower[description] };
      });
      return [{ kind, path: "", name: kind.kind.toLowerCase(), place: about, own: 1, type: "", description: "", words: "" }, ...rows];
    });
  });
  return loading;
}

// Lower is better: the whole name, a part of it, the place, the description.
function rank(entry, word) {
  if (entry.name.includes(word)) return entry.name === word ? 0 : 1;
  if (entry.place.includes(word)) return 2;
  return entry.words.includes(word) ? 3 : Infinity;
}

function listed({ kind, path, type, description }) {
  const part = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
  const link = part("a", "mono", path ? `${kind.kind}.${path}` : kind.kind);
  link.href = kind.address + (path ? `?${new URLSearchParams({ path })}` : "");
  const item = document.createElement("li");
  item.append(link, " ", part("span", "muted mono", [type, kind.apiVersion].filter(Boolean).join(" · ")), part("small", "clamp", description));
  return item;
}

async function search() {
  const count = document.getElementById("count");
  const asked = box.value;
  const words = asked.toLowerCase().replace(/\[\d*\]|\{\}|:(?=\s|$)/g, "").split(/\s+/).filter(Boolean);
  const all = words.length ? await entries().catch(() => null) : [];
  if (asked !== box.value) return;
  if (!all) return (loading = null), (count.textContent = "The search index could not be loaded.");
  const found = all
    .map((entry) => [words.reduce((sum, word) => sum + rank(entry, word), 0), entry])
    .filter(([score]) => score < Infinity)
    .sort(([a, x], [b, y]) => a - b || y.own - x.own || x.path.length - y.path.length);
  const cut = found.length > SHOWN ? `; the first ${SHOWN} are shown` : "";
  count.textContent = words.length ? `${found.length.toLocaleString("en")} found${cut}.` : "";
  document.getElementById("found").replaceChildren(...found.slice(0, SHOWN).map(([, entry]) => listed(entry)));
  document.getElementById("kinds").hidden = words.length > 0;
  history.replaceState(null, "", words.length ? `?${new URLSearchParams({ search: asked })}` : location.pathname);
}

box.addEventListener("input", search);
form.addEventListener("submit", (event) => event.preventDefault());
box.value = new URLSearchParams(location.search).get("search") ?? "";
if (box.value) search();
