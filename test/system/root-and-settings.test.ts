import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { before, Project, pilot, repository } from '../support/project';

const TASKS = board(block('P1-A1', 'One'));

test('the root is the nearest active.md within the work tree, then the nearest package.json or .git', async () => {
  const project = repository({
    'active.md': TASKS,
    'app/package.json': {},
    'inner/src/x': '',
    'inner/lib/package.json': {},
  });
  expect((await project.run(['list'], { cwd: 'app' })).token).toBe('@@OK:LIST:NEXT:P1-A1@@');
  project.git('init', '-q', 'inner');
  await project.run(['add', 'x'], { cwd: 'inner/lib' });
  await project.run(['add', 'x'], { cwd: 'inner/src' });
  expect(['inner/lib/active.md', 'inner/active.md', 'inner/src/active.md'].map((name) => project.has(name))).toEqual([
    true,
    true,
    false,
  ]);
  expect(project.read()).toBe(TASKS);
});

describe("an empty .git folder, as Codex's sandbox creates one, is no repository", () => {
  test('so a command below the root finds the list, and gives no id out again', async () => {
    const project = repository({ 'active.md': TASKS });
    mkdirSync(project.path('src/.git'), { recursive: true });
    expect((await project.run(['add', 'Two'], { cwd: 'src' })).token).toBe('@@OK:ADDED:P1-A2@@');
    expect(project.has('src/active.md')).toBe(false);
  });

  test('so the first list goes to the top of the real one', async () => {
    const project = repository();
    mkdirSync(project.path('src/.git'), { recursive: true });
    await project.run(['add', 'One'], { cwd: 'src' });
    expect([project.has('active.md'), project.has('src/active.md')]).toEqual([true, false]);
  });

  test('so the age is that in the real one, or else goes by the modification time', async () => {
    const top = pilot();
    top.commit({ 'app/active.md': TASKS, 'app/INTENT.md': 'A shed.' }, 0.4).commit({ 'app/main.js': '' }, 0.2);
    const outsideGit = new Project().write({ 'active.md': TASKS }, 1);
    for (const path of [top.path('app/.git'), outsideGit.path('.git')]) mkdirSync(path);
    expect([(await top.run(['age'], { cwd: 'app' })).token, await outsideGit.token('age')]).toEqual([
      '@@OK:AGE:FRESH:0.4h:1c@@',
      '@@OK:AGE:FRESH:1.0h:NOGIT@@',
    ]);
  });

  test.each([
    ['a folder with no HEAD', { 'src/.git/config': '' }],
    ['an empty file', { 'src/.git': '' }],
  ])('but %s is a damaged one, which keeps its own list', async (_, files) => {
    const project = repository({ 'active.md': TASKS, ...files });
    await project.run(['add', 'Two'], { cwd: 'src' });
    expect([project.read(), project.has('src/active.md')]).toEqual([TASKS, true]);
  });
});

test.each([[['add', 'x']], [['switch', 'web']], [['init']]])(
  '%j names another folder in which it creates active.md',
  async (args) => {
    const project = repository({ 'src/x': '' });
    const run = async () => (await project.run(args, { cwd: 'src' })).text;
    expect(await run()).toContain(` in ${project.dir}, not in the working folder.`);
    expect([await run(), (await repository().run(args)).text].join()).not.toContain('working folder');
  },
);

test.each(['package.json', 'active.md'])(
  'outside git, init sets up the working folder, although %s is above it',
  async (name) => {
    const parent = new Project({ [name]: '{}' });
    const project = new Project({}, parent.path('new'));
    expect(await project.token('init', 'claude')).toMatch(/^@@OK:INIT/);
    expect([readdirSync(parent.dir).sort(), parent.read(name)]).toEqual([[name, 'new'].sort(), '{}']);
    expect(await project.token('add', 'One')).toBe('@@OK:ADDED:P1-A1@@');
    expect(project.read()).toContain('One');
  },
);

test.each([
  '{',
  '[]',
  ...[
    [],
    { wacth: {} },
    { watch: [] },
    { watch: { a: true } },
    { watch: { a: -1 } },
    { ignore: 'x' },
    { verify: 1 },
    { notify: '' },
    { checks: [1] },
  ].map((signalTask) => JSON.stringify({ signalTask })),
])('package.json %s is CONFIG', async (manifest) => {
  const project = new Project({ 'active.md': TASKS, 'package.json': manifest });
  for (const args of [['add', 'x'], ['age']]) await project.refuses(args, 'CONFIG');
});

test('no twin is made of a file in another letter case', async ({ skip }) => {
  const project = repository({ 'Active.md': TASKS });
  if (project.has('active.md')) skip('this file system ignores case');
  for (const args of [['add', 'x'], ['list'], ['age'], ['init']]) await project.refuses(args, 'CONFIG');
  for (const args of [['age'], ['init']]) await repository({ 'intent.md': 'x' }).refuses(args, 'CONFIG');
});

test('a deleted active.md is not started anew although its committed copy cannot be read', async () => {
  const project = repository().commit({ 'active.md': `${TASKS}\n\`\`\`\nnever closed\n` });
  rmSync(project.path('active.md'));
  expect((await project.refuses(['add', 'x'], 'FILE:1')).text).toContain('Restore the newest version');
});

test('limits count characters, and are inclusive', async () => {
  const project = new Project({ 'active.md': TASKS });
  for (const [args, limit] of [
    [['add'], 300],
    [['note', 'P1-A1'], 1000],
    [['ask', 'P1-A1'], 1000],
    [['switch'], 80],
  ]) {
    await project.refuses([...args, 'x'.repeat(limit + 1)], 'TOO_LONG');
    expect(await project.token(...args, '🚀'.repeat(limit))).toMatch(/^@@OK/);
  }
  await project.refuses(['add', '-'], 'TOO_LONG', { input: '\n'.repeat(2 ** 20 + 1) });
});

test('standard input may be UTF-16, and is not read unless asked for', async () => {
  const project = repository();
  await project.run(['add', '-'], { input: Buffer.from('\ufeffCafé\r\n', 'utf16le') });
  await project.start(['add', 'With the pipe open']).done();
  expect((await project.tasks()).map(({ title }) => title)).toEqual(['Café', 'With the pipe open']);
});

test('a bug in a callback is INTERNAL too', async () => {
  const env = before('existsSync', 'setImmediate(() => { throw new TypeError("oops"); });');
  await repository({ 'active.md': TASKS }).refuses(['age'], 'INTERNAL', { env });
});

test('a folder in place of the file is IO, and a bug is INTERNAL', async () => {
  const project = new Project();
  mkdirSync(project.path('active.md'));
  await project.refuses(['add', 'x'], 'IO:EISDIR');
  await new Project({ 'active.md': TASKS }).refuses(['add', 'x'], 'INTERNAL', {
    env: before('renameSync', 'throw new TypeError("oops");'),
  });
});
