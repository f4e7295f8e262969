// Compiles Python sources with Pyodide's interpreter, since bytecode is specific to its version.
// Usage: node compile_bytecode.mjs PYODIDE_DIRECTORY INPUT_ZIP OUTPUT_ZIP
// For each source in INPUT_ZIP, OUTPUT_ZIP has an entry of the same name that holds its .pyc file.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const COMPILER_SOURCE = `
import py_compile, warnings, zipfile
from pathlib import Path

warnings.simplefilter("ignore", SyntaxWarning)
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
with zipfile.ZipFile("input.zip") as sources, zipfile.ZipFile("output.zip", "w") as output:
    for name in sources.namelist():
        Path("source.py").write_bytes(sources.read(name))
        py_compile.compile("source.py", "source.pyc", name, doraise=True, invalidation_mode=mode)
        output.write("source.pyc", name)
`;

const [pyodideDirectory, inputPath, outputPath] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(pyodideDirectory, "pyodide.mjs")));
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.FS.writeFile("input.zip", readFileSync(inputPath));
try {
  pyodide.runPython(COMPILER_SOURCE);
  writeFileSync(outputPath, pyodide.FS.readFile("output.zip"));
} catch (error) {
  console.error(error.message); // an uncaught error would also print Pyodide's minified source
  process.exitCode = 1;
}
