// A temporary folder in which the real program and real git run, on a fixed clock and with no user's configuration.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { foldersUpFrom } from '../../lib/system/root';
import { runInProcess } from './in-process';

export const HOME = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(HOME, 'bin/task.js');
export const NOW = '2026-12-01T12:00:00Z';
export const POSIX = process.platform !== 'win32';

export const hoursAgo = (hours) => new Date(Date.parse(NOW) - Math.round(hours * 3600) * 1000);

const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_|GIT_(?!SSL)|TASK_|CLAUDE_|INIT_CWD)/.test(name),
);
export const ENV = {
  ...Object.fromEntries(inherited),
  TASK_NOW: NOW,
  GIT_CONFIG_GLOBAL: join(HOME, 'test/support/gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_EDITOR: 'true',
  // It triples Node's start-up. The tests that install from a registry pass it on themselves.
  NODE_EXTRA_CA_CERTS: undefined,
};

const SCRATCH_PREFIX = 'signal-task-test-';

export function scratch() {
  const dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), SCRATCH_PREFIX)));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Every run is checked for the output contract: nothing on standard error, and one token that agrees with the exit code. */
function checked(args, { stdout, stderr, status }) {
  expect(stderr).toBe('');
  if (args[0] === 'hook') expect(status).toBe(0);
  if (args[0] === 'hook' || (args.includes('--json') && !stdout.endsWith('@@\n'))) return { stdout, status };
  const lines = stdout.split('\n');
  const [token, end] = lines.splice(-2);
  expect([token, end, status]).toEqual([
    expect.stringMatching(/^@@(OK|ERR):.+@@$/),
    '',
    token.startsWith('@@OK') ? 0 : 1,
  ]);
  expect(lines.filter((line) => line.includes('@@'))).toEqual([]);
  if (status === 1) expect(lines.length, 'a cause and a cure').toBeGreaterThan(1);
  return { stdout, status, lines, token, text: lines.join('\n') };
}

export class Project {
  constructor(files = {}, dir = scratch()) {
    this.dir = dir;
    this.env = { ...ENV };
    fs.mkdirSync(dir, { recursive: true });
    this.write(files);
  }

  path(name) {
    return join(this.dir, name);
  }

  /** An object is written as JSON. `hours` dates the files. */
  write(files, hours) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(
        this.path(name),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
      if (hours !== undefined) fs.utimesSync(this.path(name), hoursAgo(hours), hoursAgo(hours));
    }
    return this;
  }

  read(name = 'active.md', encoding = 'utf8') {
    return fs.readFileSync(this.path(name), encoding);
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  change(from, to, name = 'active.md') {
    const text = this.read(name);
    expect(text.replace(from, to)).not.toBe(text);
    return this.write({ [name]: text.replace(from, to) });
  }

  /** Every file and folder outside .git, with its bytes. */
  snapshot() {
    const names = fs.readdirSync(this.dir, { recursive: true }).filter((name) => !/^\.git($|[\\/])/.test(name));
    const isFile = (name) => fs.lstatSync(this.path(name)).isFile();
    return Object.fromEntries(names.map((name) => [name, isFile(name) ? this.read(name, 'latin1') : null]));
  }

  options({ env, cwd = '.', ...rest }) {
    return { cwd: this.path(cwd), env: { ...this.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 28, ...rest };
  }

  /**
   * The program searches upwards for its root. It must find it in the test's own folder, or it could take an active.md
   * in the system's temporary folder, and write to that. Only `init` does not search, outside git.
   */
  expectOwnRoot([command], { cwd = '.' }) {
    const folders = foldersUpFrom(this.path(cwd)).filter((folder) => folder.includes(SCRATCH_PREFIX));
    const hasRoot = folders.some((folder) =>
      fs.readdirSync(folder).some((name) => ['active.md', '.git'].includes(name)),
    );
    expect(hasRoot || command === 'init', 'the project has an active.md or is a repository').toBe(true);
  }

  /** Runs a command in process, unless the options need a real one. */
  async run(args, options = {}) {
    if (options.bin || options.env?.NODE_OPTIONS) return this.spawn(args, options);
    this.expectOwnRoot(args, options);
    return checked(args, await runInProcess(args, this.options(options)));
  }

  /** Runs a command as a real process of the built program. */
  spawn(args, { bin = BIN, ...options } = {}) {
    this.expectOwnRoot(args, options);
    return checked(args, spawnSync(process.execPath, [bin, ...args], this.options({ input: '', ...options })));
  }

  async token(...args) {
    return (await this.run(args)).token;
  }

  /** Runs a command that must fail with that token and leave every file as it was. */
  async refuses(args, token, options) {
    const before = this.snapshot();
    const result = await this.run(args, options);
    expect(result.token).toBe(`@@ERR:${token}@@`);
    expect(this.snapshot()).toEqual(before);
    return result;
  }

  /** `done` resolves as `run` returns, and `closed` whatever became of the process. */
  start(args, options = {}) {
    this.expectOwnRoot(args, options);
    const child = spawn(process.execPath, [BIN, ...args], this.options(options));
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output))
      child[name].setEncoding('utf8').on('data', (chunk) => (output[name] += chunk));
    const closed = new Promise((resolve) => child.on('close', (status) => resolve({ ...output, status })));
    return { child, closed, done: () => closed.then((result) => checked(args, result)) };
  }

  async tasks() {
    return JSON.parse((await this.run(['list', '--json'])).stdout).tasks;
  }

  sh(command, options = {}) {
    return execFileSync('sh', ['-ec', command], this.options({ stdio: 'pipe', ...options }));
  }

  git(...args) {
    return execFileSync('git', args, this.options({ stdio: 'pipe' }));
  }

  /** False where git stops, as on a conflict. */
  tryGit(...args) {
    return spawnSync('git', args, this.options({})).status === 0;
  }

  commit(files = {}, hours = 0, ...flags) {
    this.write(files, hours).git('add', '-A');
    const date = hoursAgo(hours).toISOString();
    const env = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    execFileSync(
      'git',
      ['commit', '-q', '--allow-empty', '-m', 'work', ...flags],
      this.options({ env, stdio: 'pipe' }),
    );
    return this;
  }

  /** One work commit at each of the given hours ago. */
  work(...hours) {
    for (const ago of hours) this.commit({ [`src/${ago}.txt`]: `${ago}\n` }, ago);
    return this;
  }
}

export function repository(files, dir) {
  const project = new Project(files, dir);
  project.git('init', '-q');
  return project;
}

/** The reference case: INTENT.md was committed 3.2 hours and 6 work commits ago. */
export function pilot(project = repository()) {
  return project.commit({ 'INTENT.md': '# Intent\n' }, 3.2).work(3, 2.5, 2, 1.5, 1, 0.5);
}

/** An environment in which `git` is the given shell script. */
export function fakeGit(script) {
  const dir = scratch();
  fs.writeFileSync(join(dir, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${dir}:${ENV.PATH}` };
}

/** An environment that runs `code` inside the program before anything else, with `fs` at hand. */
export function preloading(code) {
  const file = join(scratch(), 'preload.js');
  fs.writeFileSync(file, `const fs = require('fs'); ${code}`);
  return { NODE_OPTIONS: `--require ${JSON.stringify(file)}` };
}

/** An environment that runs `code` inside the program just before its `nth` call of an fs function. */
export function before(call, code, nth = 1) {
  return preloading(`const real = fs.${call}; let calls = 0;
    fs.${call} = (...args) => { if (++calls === ${nth}) { ${code} } return real(...args); };`);
}

/** Like `map`, for commands, which run one at a time. */
export async function mapInTurn(items, action) {
  const results = [];
  for (const item of items) results.push(await action(item));
  return results;
}

/** An environment in which the program takes the system for Windows. `code` runs first, and may replace fs functions. */
export function asWindows(code = '') {
  return preloading(`Object.defineProperty(process, 'platform', { value: 'win32' }); ${code}`);
}

export async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
}
