// npm run bench [-- --peers]. Prints the table that docs/performance.md holds.

import { execFileSync, execSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { boardWith, importCommits } from '../support/history.mjs';
import { BASELINE, measure, row } from './measure.mjs';
import { backlogWork } from './peer.mjs';

const HOME = fileURLToPath(new URL('../..', import.meta.url));
const BIN = join(HOME, 'bin/task.js');
const scratch = mkdtempSync(join(tmpdir(), 'signal-task-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Both watched files are stale, each since a commit of its own, so no answer from git serves twice. */
function project(tasks, commits) {
  const cwd = join(scratch, `${tasks}-${commits}`);
  const active = boardWith(tasks);
  const start = Math.floor(Date.now() / 1000 - 5 * 3600) * 1000;
  const manifest = JSON.stringify({ scripts: { 'task:add': `node "${BIN}" add` } });
  const work = Array.from({ length: commits - 2 }, (_, i) => ({ [`src/${i % 100}.txt`]: `${i}\n` }));
  const history = [{ 'INTENT.md': '# Intent\n', 'package.json': manifest }, { 'active.md': active }, ...work];
  mkdirSync(cwd);
  execFileSync('git', ['init', '-q', '-b', 'main'], { cwd });
  importCommits(
    cwd,
    history.map((files, i) => ({ time: start + i * 1000, files })),
  );

  const before = () => writeFileSync(join(cwd, 'active.md'), active, { flush: true });
  const task = (expect, ...args) => ({
    argv: [process.execPath, BIN, ...args],
    cwd,
    before,
    expect,
    env: { TMPDIR: scratch },
  });
  const add = task(/@@OK:ADDED/, 'add', 'One more task');
  return {
    add,
    complete: task(/STALE: INTENT.*\n@@OK:COMPLETE/, 'complete', 'P1-A1'),
    list: task(/STALE: INTENT.*\nSTALE: active.*\n@@OK:LIST/, 'list'),
    age: task(/STALE: active.*\n@@OK:AGE:STALE/, 'age'),
    audit: task(/@@OK:AUDIT/, 'audit'),
    hook: {
      ...task(undefined, 'hook', 'codex'),
      before: undefined,
      input: '{"hook_event_name":"PostToolUse","session_id":"a"}',
    },
    npm: { ...add, argv: ['npm', 'run', '-s', 'task:add', '--', 'One more task'] },
  };
}

const git = String(execFileSync('git', ['--version'])).trim();
console.log(`Node ${process.versions.node}, ${git}, ${process.platform}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Command | Tasks | ms | × `node -e 0` | Peak MiB | Bytes printed |\n|---|--:|--:|--:|--:|--:|');
row('`node -e 0`', '', measure(BASELINE, 41));

const small = project(100, 20);
for (const tasks of [100, 1_000, 10_000, 100_000]) {
  const work = tasks === 100 ? small : project(tasks, 20);
  for (const name of ['add', 'complete', 'list', 'age'])
    row(`\`${name}\``, tasks, measure(work[name], tasks > 1_000 ? 7 : 101));
}
small.add.before();
measure(small.hook, 1); // The first call looks. All later ones fall between looks.
row('after-tool hook between looks', 100, measure({ ...small.hook, expect: /^$/ }, 101));
row('`npm run -s task:add`', 100, measure(small.npm, 11));
const long = project(100, 10_000);
for (const name of ['age', 'audit']) row(`\`${name}\`, 10,000 commits`, 100, measure(long[name], 7));

if (process.argv.includes('--peers')) {
  const { version, ...peer } = backlogWork(join(scratch, 'peer'), 100);
  for (const [name, work] of Object.entries(peer)) row(`Backlog.md ${version}, ${name}`, 100, measure(work, 11));
}

const packed = JSON.parse(execSync('npm pack --dry-run --json --ignore-scripts --silent', { cwd: HOME }));
console.log(`\nTarball: ${(packed[0].size / 1000).toFixed(1)} kB`);
