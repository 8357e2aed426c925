// The files of a folder that was chosen or dropped, as [path, File], less what the page's job does not read.
const FOR_A_REVIEW = /\.(go|py|ya?ml|json|mk)$|(^|\/)(go\.mod|go\.work|modules\.txt|Makefile|PROJECT|Kustomization|(pyproject|crd-explorer)\.toml|requirements\.txt)$/;
const PASSED_OVER = /^(\.(?!helmignore$).*|node_modules|__MACOSX)$/;
const NO_PART_OF_A_REVIEW = /^(testdata|venv|site-packages|.*_test\.go)$/;

const isPassedOver = (step, wanted) => PASSED_OVER.test(step) || (wanted === FOR_A_REVIEW && NO_PART_OF_A_REVIEW.test(step));
// The folder itself may have any name.
const isWanted = (path, wanted) => wanted.test(path) && !path.split("/").some((step) => isPassedOver(step, wanted));

export function chosenFolder(input, wanted = FOR_A_REVIEW) {
  const files = [...input.files].map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]);
  return files.filter(([path]) => isWanted(path, wanted));
}

// `take` gets a promise of the files. This is ahead of the handler that every page has, which takes only files.
export function onFolderDropped(take, wanted = FOR_A_REVIEW) {
  window.addEventListener("drop", (event) => {
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) return;
    event.preventDefault();
    event.stopPropagation();
    take(droppedEntries(entries, wanted));
  }, true);
}

export async function droppedEntries(entries, wanted = FOR_A_REVIEW) {
  const tops = entries.length === 1 ? await entriesIn(entries[0]) : entries;
  return (await Promise.all(tops.map((entry) => filesAt(entry, entry.name, wanted)))).flat();
}

async function filesAt(entry, path, wanted) {
  if (entry.isFile) return isWanted(path, wanted) ? [[path, await new Promise((done, fail) => entry.file(done, fail))]] : [];
  if (isPassedOver(entry.name, wanted)) return [];
  return (await Promise.all((await entriesIn(entry)).map((each) => filesAt(each, `${path}/${each.name}`, wanted)))).flat();
}

// A reader gives only some of the entries at a time.
async function entriesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) entries.push(...some);
  return entries;
}
