// From a fresh clone to an installed package, by each way that the README and docs name.

import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HOME, POSIX, Project, repository, scratch } from './support/project';

const NETWORK = { env: { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS, npm_config_prefer_offline: 'true' } };
const [README_INIT] = /^npx .*/m.exec(readFileSync(join(HOME, 'README.md'), 'utf8'));
const tokens = (output) => output.match(/^@@.*/gm);
const LOOP = (call) => `${call('add')} 'Fix audio bug'; ${call('complete')} P1-A1; ${call('age')}`;
const LOOPED = ['@@OK:ADDED:P1-A1@@', '@@OK:COMPLETE:P1-A1@@', expect.stringMatching(/^@@OK:AGE:FRESH/)];
const viaScripts = (name) => `npm run -s task:${name} --`;

describe.runIf(POSIX)('installing', () => {
  const shared = realpathSync(mkdtempSync(join(tmpdir(), 'signal-task-test-')));
  const url = `git+file://${shared}/origin`;
  const clone = new Project({}, join(shared, 'clone'));
  const firstRuns = [];
  let tarball = '';

  beforeAll(() => {
    const origin = repository({}, join(shared, 'origin'));
    const files = origin.git('-C', HOME, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
    for (const file of files.filter((name) => name && existsSync(join(HOME, name))))
      cpSync(join(HOME, file), origin.path(file));
    origin.commit({}, 1).git('clone', '-q', '.', clone.dir);
    const [install] = /^npm ci && npm run -s task:\w+/m.exec(clone.read('README.md'));
    firstRuns.push(clone.sh('npm run -s task:list || echo "exit $?"'), clone.sh(install, NETWORK));
    tarball = clone.path(clone.sh('npm pack --silent', NETWORK).trim());
  });
  afterAll(() => rmSync(shared, { recursive: true, force: true }));

  test("a fresh clone says NOT_BUILT, and then runs the README's commands", () => {
    expect(firstRuns[0]).toMatch(/npm ci.*\n@@ERR:NOT_BUILT@@\nexit 1\n$/);
    expect(firstRuns[1]).toMatch(/^Project signal-task: /m);
    expect(firstRuns[1]).not.toMatch(/STALE:|Warning:|template/);
    clone.write({ 'active.md': '# Tasks\n' });
    const opening =
      'npm run task:switch -- "my-project"; npm run task:add -- "Fix audio bug"; npm run task:complete -- "P1-A1"';
    expect(tokens(clone.sh(opening))).toEqual([
      '@@OK:SWITCH:my-project@@',
      '@@OK:ADDED:P1-A1@@',
      '@@OK:COMPLETE:P1-A1@@',
    ]);
    expect(clone.sh('npm run -s task:age')).toMatch(/^INTENT.md last changed /);
  });

  test('the tarball is under 130 kB, and installs globally', () => {
    expect(statSync(tarball).size).toBeLessThan(130_000);
    const prefix = scratch();
    const output = repository().sh(
      `npm i -g --prefix '${prefix}' '${tarball}'; ${LOOP((name) => `'${prefix}/bin/signal-task' ${name}`)}`,
      NETWORK,
    );
    expect(tokens(output)).toEqual(LOOPED);
  });

  test.each([
    ['the tarball, in a project of ES modules', () => `npm i -D '${tarball}'`],
    ['the tarball, under pnpm', () => `npx --yes pnpm@10 add -D '${tarball}'`],
  ])('from %s, init uses that copy, also in a worktree inside the project', (_, install) => {
    const project = repository({ 'package.json': { name: 'app', type: 'module' }, '.gitignore': 'node_modules' });
    const output = project.sh(
      `${install()}; npx --no signal-task init claude; npm run -s task:check; ${LOOP(viaScripts)}`,
      NETWORK,
    );
    expect(tokens(output)).toEqual(['@@OK:INIT:5@@', '@@OK:CHECK@@', ...LOOPED]);
    expect(project.has('.signal-task')).toBe(false);
    project.commit().git('worktree', 'add', '-q', '.claude/worktrees/one');
    expect(project.sh(`${viaScripts('add')} Two`, { cwd: '.claude/worktrees/one' })).toBe('@@OK:ADDED:P1-A2@@\n');
    expect(project.read()).not.toContain('Two');
  });

  test.each([
    ["a git URL, by the README's line,", () => README_INIT.replace(/git\+file:\S+/, `'${url}'`)],
    ['the tarball', () => `npx --yes 'file:${tarball}' init cursor claude codex gemini`],
  ])('npx from %s sets up a Python repository for every clone and worktree', (_, line) => {
    const project = repository({ 'app.py': '', '.gitignore': 'dist/\nbin/\nlib/\n' }, join(scratch(), 'my app'));
    project.sh(line(), NETWORK);
    const [clone, worktree] = ['a clone', 'a worktree'].map((name) => new Project({}, join(scratch(), name)));
    project.commit().git('clone', '-q', '.', clone.dir);
    project.git('worktree', 'add', '-q', '--detach', worktree.dir);
    for (const copy of [clone, worktree]) {
      expect(tokens(copy.sh(LOOP(viaScripts)))).toEqual(LOOPED);
      for (const file of [
        '.cursor/hooks.json',
        '.claude/settings.json',
        '.codex/hooks.json',
        '.gemini/settings.json',
      ]) {
        const [[event, [entry]]] = Object.entries(JSON.parse(copy.read(file)).hooks);
        const options = { input: JSON.stringify({ hook_event_name: event }), env: { CLAUDE_PROJECT_DIR: copy.dir } };
        expect(copy.sh((entry.hooks?.[0] ?? entry).command, options)).toContain('INTENT.md last changed');
      }
    }
  });
});

test('the package has no runtime dependency, and its rule is at most 1,000 bytes and always on', () => {
  const manifest = JSON.parse(readFileSync(join(HOME, 'package.json')));
  expect(Object.keys(manifest).filter((key) => /dependencies/i.test(key))).toEqual(['devDependencies']);
  const rule = readFileSync(join(HOME, '.cursor/rules/tasks.mdc'));
  expect(rule.length).toBeLessThanOrEqual(1000);
  expect(String(rule)).toMatch(/^---\n.*\nalwaysApply: true\n---\n/);
});
