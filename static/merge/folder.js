// Reads a folder of kustomizations that was chosen or dropped.
import { say } from "../editor/live.js";
import { droppedEntries } from "../review/folders.js";

// A generator's files stay behind, as they often hold secrets.
const WANTED = /\.(ya?ml|json)$|(^|\/)Kustomization$/;
const MAY_BE_FOLLOWED = /(^|\/)[kK]ustomization(\.ya?ml)?$/;

// Gives `take` the files' texts by path, with the kustomizations first.
export async function openFolder(finding, take) {
  try {
    const found = (await finding).filter(([path]) => WANTED.test(path));
    found.sort(([one], [other]) => MAY_BE_FOLLOWED.test(other) - MAY_BE_FOLLOWED.test(one) || one.localeCompare(other));
    if (!found.length) return say("There is no YAML file in that folder.");
    take(Object.fromEntries(await Promise.all(found.map(async ([path, file]) => [path, await file.text()]))));
  } catch {
    say("Some of that cannot be read, so nothing was opened.");
  }
}

// Ahead of the handler that every page has, which takes only files.
export function onFolderDropped(take) {
  window.addEventListener("drop", (event) => {
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) return;
    event.preventDefault();
    event.stopPropagation();
    openFolder(droppedEntries(entries), take);
  }, true);
}
