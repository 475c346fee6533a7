// The native compiler's `--standard-json` mode, over npm's solc.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { parseArgs } = require("node:util");

const { values: options } = parseArgs({
  options: {
    "standard-json": { type: "boolean" },
    "base-path": { type: "string", default: "." },
    "include-path": { type: "string", multiple: true, default: [] },
    "allow-paths": { type: "string", default: "" },
  },
});

// As the native compiler does, reads imports only from folders that the command line names.
function readImport(name) {
  const roots = [options["base-path"], ...options["include-path"]];
  const file = roots.map((root) => path.resolve(root, name)).find(fs.existsSync);
  if (!file) return { error: "File not found." };
  const real = fs.realpathSync(file);
  const allowed = [...roots, ...options["allow-paths"].split(",")]
    .filter(fs.existsSync)
    .some((root) => path.relative(fs.realpathSync(root), real).split(path.sep)[0] !== "..");
  if (!allowed) return { error: "File outside of allowed directories." };
  return { contents: fs.readFileSync(real, "utf8") };
}

if (options["standard-json"]) {
  const input = fs.readFileSync(0, "utf8");
  process.stdout.write(require("solc").compile(input, { import: readImport }));
} else {
  console.error("usage: solc --version | --standard-json");
  process.exitCode = 2;
}
