// The last step of the build: joins the modules that tsc wrote into a few files in dist/.
//
// The source runs without it. It stays because Node is slow to find and open many small files: unbundled, `add` takes
// twice as long. One large file would be scanned whole on every run, so each file holds what one kind of call needs
// beyond the files before it, and is loaded when a module in it is first imported.
// Most of the remaining time goes to compiling code and starting git. Minifying barely helps. A V8 code cache would,
// but it means running bytecode from a writable folder.
//
// It changes only the imports among our own modules, and keeps every line in its place, which bug.ts relies on.
// An import that it cannot resolve fails the build.

import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Script } from 'node:vm';

const MODULES = __dirname;
const DIST = join(MODULES, '..');

/** Each file takes these modules and their static imports. What is left goes in rest.js. */
const FILES = {
  main: ['main', 'commands/hook'],
  edit: ['commands/add', 'commands/note', 'commands/switch', 'tasks/write/draft', 'system/rewrite'],
  task: ['commands/ask', 'flows/intent'],
  age: ['commands/complete', 'commands/list', 'commands/age'],
  watch: ['flows/report-changes', 'setup/rule'],
};

/** Replaces Node's `require` and `import` among our own modules. It starts main.js. */
const LOADER = `const loaded = {};
const bundle = {
  require(name) {
    if (!loaded[name]) {
      if (!modules[name]) Object.assign(modules, require(\`./\${files[name]}.js\`));
      loaded[name] = { exports: {} };
      modules[name](loaded[name], loaded[name].exports, bundle);
    }
    return loaded[name].exports;
  },
  import: async (name) => ({ ...bundle.require(name), default: bundle.require(name) }),
};`;

const names = readdirSync(MODULES, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.js') && file !== 'bundle.js')
  .map((file) => file.replaceAll('\\', '/').slice(0, -'.js'.length))
  .sort();

/** V8 compiles a function in parentheses at once. Without them it would scan each module twice. */
function asFunction(code: string): string {
  return `(function (module, exports, __bundle) {\n${code}})`;
}

function findSyntaxError(code: string): unknown {
  try {
    return void new Script(asFunction(code));
  } catch (error) {
    return error;
  }
}

/** In commands/add, `require("../signal")` becomes `__bundle.require("signal")`, and likewise with `import`. */
function readModule(name: string): { code: string; staticImports: string[] } {
  const refusal = (reason: unknown) => new Error(`lib/${name}.ts cannot be bundled: ${reason}`);
  const source = readFileSync(join(MODULES, `${name}.js`), 'utf8');
  const problem = source.includes('__bundle') ? 'the name __bundle is reserved' : findSyntaxError(source);
  if (problem) throw refusal(problem);
  const staticImports: string[] = [];
  const calls = /(?<![\w$]|[^.]\.)(require|import)\((?:["']([^"'\n]*)["']\))?/g;
  const code = source.replace(calls, (call, verb: string, path: string | undefined, at: number) => {
    // A stray @ is a syntax error in code, but not in a string, a template or a pattern.
    const isCode = findSyntaxError(`${source.slice(0, at + 1)}@${source.slice(at + 1)}`);
    if (!isCode || path?.startsWith('node:')) return call;
    if (path === undefined) throw refusal(`the path in ${verb}(…) is not one plain string`);
    const target = posix.join(name, '..', path.replace(/\.js$/, ''));
    if (!path.startsWith('.') || !names.includes(target)) throw refusal(`${path} names no module in lib/`);
    if (verb === 'require') staticImports.push(target);
    return `__bundle.${verb}("${target}")`;
  });
  return { code, staticImports };
}

/** One character outside Latin-1 makes V8 store the whole file at two bytes each, and `add` then has to collect garbage. */
function toAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const fileOfModule: Record<string, string> = {};
function assignToFile(name: string, file: string): void {
  if (fileOfModule[name]) return;
  fileOfModule[name] = file;
  for (const imported of readModule(name).staticImports) assignToFile(imported, file);
}

for (const [file, entries] of Object.entries({ ...FILES, rest: names })) {
  for (const name of entries) assignToFile(name, file);
}
for (const old of readdirSync(DIST)) if (old.endsWith('.js')) rmSync(join(DIST, old));
for (const file of new Set(Object.values(fileOfModule))) {
  const own = names.filter((name) => fileOfModule[name] === file);
  const modules = `{\n${own.map((name) => `'${name}': ${asFunction(readModule(name).code)},\n`).join('')}}`;
  const code =
    file === 'main'
      ? `${LOADER}\nconst files = ${JSON.stringify(fileOfModule)};\nconst modules = ${modules};\nmodule.exports = bundle.require('main');\n`
      : `module.exports = ${modules};\n`;
  writeFileSync(join(DIST, `${file}.js`), `'use strict';\n${toAscii(code)}`);
}
rmSync(MODULES, { recursive: true });
