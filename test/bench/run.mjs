// npm run bench [-- --peers | --quick | --beside DIR]. Prints the figures that docs/performance.md holds.

import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { archiveWith, boardWith, importCommits } from '../support/history.mjs';
import { BASELINE, measure, row } from './measure.mjs';
import { backlogWork } from './peer.mjs';

const HOME = fileURLToPath(new URL('../..', import.meta.url));
const BIN = join(HOME, 'bin/task.js');
const scratch = mkdtempSync(join(tmpdir(), 'signal-task-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Both watched files are stale, each since a commit of its own, so no answer from git serves twice. */
function project(tasks, commits, archived = 0) {
  const cwd = join(scratch, `${tasks}-${commits}-${archived}`);
  const active = boardWith(tasks).replace(/(?<=next: P1-A)\d+/, tasks + archived + 1);
  const archive = archived > 0 && { 'archive.md': archiveWith(archived, tasks) };
  const start = Math.floor(Date.now() / 1000 - 5 * 3600) * 1000;
  const manifest = JSON.stringify({ scripts: { 'task:list': `node "${BIN}" list` } });
  const work = Array.from({ length: commits - 2 }, (_, i) => ({ [`src/${i % 100}.txt`]: `${i}\n` }));
  const history = [
    { 'INTENT.md': '# Intent\n', 'package.json': manifest },
    { 'active.md': active, ...archive },
    ...work,
  ];
  mkdirSync(cwd);
  execFileSync('git', ['init', '-q', '-b', 'main'], { cwd });
  importCommits(
    cwd,
    history.map((files, i) => ({ time: start + i * 1000, files })),
  );

  let edits = 0;
  const before = () => writeFileSync(join(cwd, 'active.md'), active, { flush: true });
  const task = (expect, ...args) => ({
    argv: [process.execPath, BIN, ...args],
    cwd,
    before,
    expect,
    env: { TMPDIR: scratch },
  });
  return {
    add: task(/@@OK:ADDED/, 'add', 'One more task'),
    complete: task(/STALE: INTENT.*\n@@OK:COMPLETE/, 'complete', 'P1-A1'),
    note: task(/@@OK:NOTED/, 'note', 'P1-A1', 'tried a retry'),
    ask: task(/@@OK:ASKED/, 'ask', 'P1-A1', '12 or 24 months?'),
    switch: task(/@@OK:SWITCH/, 'switch', 'other'),
    list: task(/STALE: INTENT.*\nSTALE: active.*\n@@OK:LIST/, 'list'),
    age: task(/STALE: active.*\n@@OK:AGE:STALE/, 'age'),
    audit: task(/@@OK:AUDIT/, 'audit'),
    hook: {
      ...task(undefined, 'hook', 'codex'),
      before: undefined,
      input: '{"hook_event_name":"PostToolUse","session_id":"a"}',
    },
    typeBelowFirstTask: () => {
      writeFileSync(join(cwd, 'active.md'), active.replace('as P1-A1\n', `$&\nEdit ${++edits}.\n`), { flush: true });
    },
  };
}

function forgetConversations({ TMPDIR }) {
  for (const name of readdirSync(TMPDIR).filter((one) => one.startsWith('signal-task-')))
    rmSync(join(TMPDIR, name), { recursive: true });
}

/** Each command's time, divided by that of the built checkout in `folder`. */
function compareWith(folder) {
  const released = ({ argv: [node, , ...args], ...work }) => ({
    ...work,
    argv: [node, resolve(folder, 'bin/task.js'), ...args],
    env: { TMPDIR: mkdtempSync(join(scratch, 'released-')) },
  });
  console.log(`| Command | Tasks | ms | × ${folder} | Peak MiB | Bytes printed |\n|---|--:|--:|--:|--:|--:|`);
  for (const tasks of [100, 1_000]) {
    const { typeBelowFirstTask, audit, ...commands } = project(tasks, 20);
    const onEvent = (name) => ({ ...commands.hook, input: commands.hook.input.replace('PostToolUse', name) });
    commands['hook, after an edit'] = { ...commands.hook, before: typeBelowFirstTask };
    commands['hook, at a prompt'] = onEvent('UserPromptSubmit');
    commands['hook, at a start after an edit'] = { ...onEvent('SessionStart'), before: typeBelowFirstTask };
    commands['hook, at a first start'] = { ...onEvent('SessionStart'), before: forgetConversations };
    for (const [name, work] of Object.entries(commands)) row(name, tasks, measure(work, 101, released(work)));
  }
}

const git = String(execFileSync('git', ['--version'])).trim();
console.log(`Node ${process.versions.node}, ${git}, ${process.platform}, ${cpus().length} × ${cpus()[0].model}\n`);
if (process.argv.includes('--beside')) {
  compareWith(process.argv.at(-1));
  process.exit();
}
console.log('| Command | Tasks | ms | × `node -e 0` | Peak MiB | Bytes printed |\n|---|--:|--:|--:|--:|--:|');
row('`node -e 0`', '', measure(BASELINE, 41));

const COMMANDS = ['add', 'complete', 'list', 'age'];
const small = project(100, 20);
const withArchive = project(100, 20, 1_000);
const thousand = project(1_000, 20);
for (const name of [...COMMANDS, 'note', 'ask', 'switch']) row(`\`${name}\``, 100, measure(small[name], 101));
for (const name of COMMANDS) row(`\`${name}\`, 1,000 archived`, 100, measure(withArchive[name], 101));
row('`add`', 1_000, measure(thousand.add, 101));
small.add.before();
measure(small.hook, 1); // The first call checks. All later ones fall between checks.
row('after-tool hook between checks', 100, measure({ ...small.hook, expect: /^$/ }, 101));
const afterEdit = { ...small.hook, before: small.typeBelowFirstTask, expect: /in the text of P1-A1/ };
row('after-tool hook after an edit', 100, measure(afterEdit, 101));
if (process.argv.includes('--quick')) process.exit();

for (const name of COMMANDS.slice(1)) row(`\`${name}\``, 1_000, measure(thousand[name], 101));
for (const tasks of [10_000, 100_000]) {
  const work = project(tasks, 20);
  for (const name of COMMANDS) row(`\`${name}\``, tasks, measure(work[name], 7));
}
const long = project(100, 10_000);
for (const name of ['age', 'audit']) row(`\`${name}\`, 10,000 commits`, 100, measure(long[name], 7));
row('`npm run -s task:list`', 100, measure({ ...small.list, argv: ['npm', 'run', '-s', 'task:list'] }, 21));

// `node --run` came with Node 22. This row, and its baseline, use Node 24.
const node24 = String(execSync('npx --yes node@24 -p process.execPath', { cwd: scratch })).trim();
const env = { ...small.list.env, PATH: `${dirname(node24)}${delimiter}${process.env.PATH}` };
const viaNode = { ...small.list, env, argv: [node24, '--run', 'task:list'] };
row('`node --run task:list`, Node 24', 100, measure(viaNode, 101, { argv: [node24, '-e', '0'] }));

if (process.argv.includes('--peers')) {
  const { version, ...peer } = backlogWork(join(scratch, 'peer'), 100);
  for (const [name, work] of Object.entries(peer)) row(`Backlog.md ${version}, ${name}`, 100, measure(work, 11));
}

const packed = JSON.parse(execSync('npm pack --dry-run --json --ignore-scripts --silent', { cwd: HOME }));
// npm 11 gives a list, and npm 12 an object by name.
console.log(`\nTarball: ${(Object.values(packed)[0].size / 1000).toFixed(1)} kB`);
