// Files that are chosen with Open… or dropped on a live page or removed, and its examples.
// Undo takes each back.
import { say } from "../base/notice.js";
import { undoable } from "./undo.js";

export const opened = (names) => `Opened ${names.length > 3 ? `${names.length} files` : names.join(", ")}.`;

// Opens the chosen files as text, by name. A byte order mark decides each one's encoding.
export function onFilesChosen(input, take) {
  const read = (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve([file.name, reader.result]);
      reader.onerror = () => reject(file.name);
      reader.readAsText(file);
    });
  input.addEventListener("change", () => {
    const reading = [...input.files].map(read);
    input.value = "";
    if (!reading.length) return;
    Promise.all(reading).then(
      (files) => undoable(opened(files.map(([name]) => name)), () => take(Object.fromEntries(files))),
      (name) => say(`${name} cannot be read. If it is a folder, open the files in it.`),
    );
  });
}

// For a tab that holds one text. Several files become its YAML documents.
export function onFileChosen(input, take) {
  onFilesChosen(input, (files) => take(Object.values(files).reduce((all, text) => `${all.replace(/\n?$/, "\n")}---\n${text}`)));
}

// Makes a button remove the file on show. The last file, or one of `fixed`, is emptied instead.
export function onRemoveClicked(button, workspace, fixed = []) {
  button.addEventListener("click", ({ detail: clicks }) => {
    const { current, files } = workspace;
    const stays = fixed.includes(current) || Object.keys(files).length - fixed.length < 2;
    const remove = () => (stays ? workspace.update({ [current]: "" }) : workspace.removeCurrent());
    if (clicks < 2) undoable(`Removed ${current}. Undo brings it back.`, remove);
  });
}

// Offers the page's examples, and returns the first.
export function onExampleChosen(take) {
  const examples = JSON.parse(document.getElementById("examples").textContent);
  document.getElementById("example").addEventListener("change", ({ target }) => {
    const title = target.value;
    target.value = "";
    if (title) undoable("Opened the example. Undo brings back what was here.", () => take(examples[title]));
  });
  return Object.values(examples)[0];
}

// A dropped file goes to the Open… that is nearest to where it fell.
function drop(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type !== "drop") return;
  for (let around = event.target; around; around = around.parentElement) {
    const input = [...around.querySelectorAll("input[type=file]")].find((each) => each.checkVisibility());
    if (!input) continue;
    input.files = event.dataTransfer.files;
    return input.dispatchEvent(new Event("change"));
  }
}
for (const type of ["dragover", "drop"]) document.addEventListener(type, drop, true);
