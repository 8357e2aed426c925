// The import form. Each import sends one thing: the chosen files, the URL or the pasted text.
const form = document.getElementById("import");
const filesInput = document.getElementById("files");
const folderInput = document.getElementById("folder");
const upload = document.getElementById("upload");
const outcome = document.getElementById("job");
const waiting = document.getElementById("waiting");
const fields = form.elements;
const FILES_LISTED = 200;
const SAVED_TEXT = "catalog:text";

// Files that are chosen and that the server has not taken yet.
let chosen = [];
// What the last import sent, which is "files", "url" or "text", and what was last typed in.
let way, lastTyped;
// What each import under way was sent with, by the id of its element.
const sent = new Map();

// The server's own rule for folders, repeated here only to spare the upload.
const isSchemaFile = (path) => /\.(ya?ml|json|pb|zip|tar|tgz|gz|helmignore)$|\/Kustomization$/i.test(path);
const isHidden = (path) => /(^|\/)(\.(?!helmignore$)|node_modules(\/|$)|__MACOSX)/.test(path);
const isWanted = ({ path }) => !path.includes("/") || (isSchemaFile(path) && !isHidden(path));

function choose(entries, note = "") {
  chosen = entries;
  const items = entries.slice(0, FILES_LISTED).map(({ path }) => Object.assign(document.createElement("li"), { textContent: path }));
  waiting.querySelector("ul").replaceChildren(...items);
  waiting.hidden = !entries.length;
  const count = `${entries.length} file${entries.length > 1 ? "s" : ""} chosen`;
  document.getElementById("chosen").textContent = entries.length ? count : note;
  if (way === "files") outcome.querySelector(".choice")?.remove();
}

function importEntries(entries) {
  if (!entries.length) return;
  choose(entries.filter(isWanted), "No schema file is in there.");
  if (!chosen.length) return;
  // Files that come during another's upload wait for its end.
  if (!form.matches(".htmx-request")) sendFiles();
  else form.addEventListener("htmx:xhr:loadend", sendFiles, { once: true });
}

function sendFiles() {
  way = "files";
  // With no submitter, which tells it from the Import button.
  if (chosen.length) form.requestSubmit();
}

async function filesBelow(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return [{ file: await new Promise((...done) => entry.file(...done)), path }];
  const reader = entry.createReader();
  const found = [];
  // A folder is listed in batches, the last of which is empty.
  for (let batch; (batch = await new Promise((...done) => reader.readEntries(...done))).length; ) {
    for (const child of batch.filter(({ name }) => !isHidden(name))) found.push(await filesBelow(child));
  }
  return found.flat();
}

for (const input of [filesInput, folderInput]) {
  input.addEventListener("change", () => {
    importEntries([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    input.value = "";
  });
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? filesBelow(entry) : { file: item.getAsFile(), path: item.getAsFile().name };
  });
  importEntries((await Promise.all(dropped)).flat());
});

form.addEventListener("htmx:xhr:progress", ({ detail }) => {
  upload.hidden = false;
  upload.value = detail.total ? detail.loaded / detail.total : 0;
});

document.getElementById("import-files").addEventListener("click", sendFiles);
document.getElementById("clear-files").addEventListener("click", () => choose([]));

function wayOf(submitter) {
  if (!submitter || submitter.name === "if_exists") return way;
  return [lastTyped, "text", "url"].find((name) => fields[name]?.value.trim()) ?? "files";
}

let sending;
form.addEventListener("htmx:configRequest", ({ detail: { formData, triggeringEvent } }) => {
  way = wayOf(triggeringEvent.submitter);
  // An answer holds for its own question alone.
  if (triggeringEvent.submitter?.name !== "if_exists") formData.delete("if_exists");
  for (const name of ["files", "url", "text"]) if (name !== way || way === "files") formData.delete(name);
  const files = way === "files" ? chosen : [];
  // A form cannot carry a file's folders, so they go beside it.
  for (const { file, path } of files) {
    formData.append("files", file);
    formData.append("paths", path);
  }
  const names = ["name", "release", ...(way === "files" ? [] : [way])];
  sending = { files, typed: names.map((name) => [fields[name], fields[name].value]) };
});

form.addEventListener("htmx:afterRequest", ({ detail }) => {
  upload.hidden = true;
  // After a refusal the files stay, so that the name can be mended or the question answered.
  if (detail.xhr.status !== 200) return;
  if (sending.files === chosen) choose([]);
  sent.set(outcome.querySelector(".job").id, sending.typed);
  clearImported();
});

// Text stays until all of it is in, so that an error can be mended in place. So does newer text.
function clearImported() {
  for (const [id, typed] of sent) {
    if (!document.getElementById(id)?.matches(".clean")) continue;
    sent.delete(id);
    if (typed.some(([field, value]) => field.value !== value)) continue;
    // Files that still wait keep the names typed for them.
    for (const [field] of typed.slice(chosen.length ? 2 : 0)) field.value = "";
    saveText();
  }
}

function saveText() {
  try {
    sessionStorage.setItem(SAVED_TEXT, fields.text.value);
  } catch {
    // It is more than a browser keeps, and older text must not come back in its place.
    sessionStorage.removeItem(SAVED_TEXT);
  }
}

fields.text.value ||= sessionStorage.getItem(SAVED_TEXT) ?? "";
form.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  if (["text", "url"].includes(target.name)) lastTyped = target.name;
  if (target.name === "text") saveText();
  // The question was about other names.
  if (["name", "release"].includes(target.name)) outcome.querySelector(".choice")?.remove();
});

// The next import takes the place of the last, which moves down if it is under way or met errors.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const last = outcome.querySelector(".job:has(progress), .job.done:has(.error)");
  if (!last || detail.target !== outcome) return;
  // A second click on a Kubernetes release is answered with the first one's job.
  if (!detail.serverResponse.includes(last.id)) document.getElementById("jobs").prepend(last);
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  clearImported();
  if (target === outcome) outcome.firstElementChild?.scrollIntoView({ block: "nearest" });
});

// The sources may have changed while another page or tab was shown.
const refresh = () => htmx.trigger(document.body, "imported");
addEventListener("pageshow", ({ persisted }) => persisted && refresh());
document.addEventListener("visibilitychange", () => document.hidden || refresh());
