// The files of a folder that was chosen or dropped, as [path, File], less what no review reads.
const WANTED = /\.(go|py|ya?ml|json|mk)$|(^|\/)(go\.mod|go\.work|modules\.txt|Makefile|PROJECT|Kustomization|pyproject\.toml|requirements\.txt)$/;
const PASSED_OVER = /^(\..*|node_modules|testdata|venv|site-packages|__MACOSX|.*_test\.go)$/;

// The folder itself may have any name.
const isWanted = (path) => WANTED.test(path) && !path.split("/").some((step) => PASSED_OVER.test(step));

export function chosenFolder(input) {
  const files = [...input.files].map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]);
  return files.filter(([path]) => isWanted(path));
}

export async function droppedEntries(entries) {
  const tops = entries.length === 1 ? await entriesIn(entries[0]) : entries;
  return (await Promise.all(tops.map((entry) => filesAt(entry, entry.name)))).flat();
}

async function filesAt(entry, path) {
  if (entry.isFile) return isWanted(path) ? [[path, await new Promise((done, fail) => entry.file(done, fail))]] : [];
  if (PASSED_OVER.test(entry.name)) return [];
  return (await Promise.all((await entriesIn(entry)).map((each) => filesAt(each, `${path}/${each.name}`)))).flat();
}

// A reader gives only some of the entries at a time.
async function entriesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) entries.push(...some);
  return entries;
}
