// The files that a person picks or drops, each with its name and those of the folders that it came in.

const suffixes = document.getElementById("files").accept.split(",");

// A folder holds other things too, which are passed over.
const isWanted = (path) => !/(^|\/)\./.test(path) && suffixes.some((suffix) => path.toLowerCase().endsWith(suffix));

export function picked(input) {
  const files = [...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  input.value = ""; // so that the same ones can be picked again
  return files.filter(({ name }) => !input.webkitdirectory || isWanted(name));
}

export async function dropped({ items }) {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? within(entry) : file ? { name: file.name, file } : [];
  });
  return (await Promise.all(found)).flat();
}

async function within(folder) {
  const [reader, files] = [folder.createReader(), []];
  // Each read gives only some of the entries.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const entry of some) {
      const name = entry.fullPath.slice(1);
      if (entry.isDirectory) files.push(await within(entry));
      else if (isWanted(name)) files.push({ name, file: await new Promise((...ends) => entry.file(...ends)) });
    }
  }
  return files.flat();
}
