// What `merge` claims about a conflicted file is true, and the cure that it names loses nothing.

import { expect, test } from 'vitest';
import { BASE, brief, change, conflicted, diverge } from '../support/branches';
import { block, board } from '../support/history.mjs';

const ADDS = [[['add', 'Ours']], [['add', 'Theirs']]];

test('git checkout --merge is not advised where it would delete their tasks', async () => {
  const project = await diverge(...ADDS);
  project.sh('git checkout -q side; git reset -q HEAD~; git stash -q; git checkout -q main');
  expect(project.tryGit('stash', 'pop')).toBe(false);
  project.sh('git reset -q; git stash -q; git stash pop -q');
  const { token, text } = await project.run(['merge']);
  expect([token, text]).toEqual([
    expect.stringMatching(/^@@ERR:CONFLICT/),
    expect.stringMatching(/\nResolve them by hand, and then stage the file with `git add`\.$/),
  ]);
});

test.each([
  ['is edited', (project) => project, 'Resolve the rest by hand. Or '],
  ['is staged with its markers', (project) => project.git('add', '-A'), 'stage the file with `git add`. Or '],
  [
    'is resolved to our side',
    (project) => project.git('checkout', '--ours', 'active.md'),
    "is kept. If it lacks one side's tasks, ",
  ],
])('where the file %s, the advice to merge afresh keeps what was typed since', async (_, prepare, start) => {
  const project = await conflicted(...ADDS);
  prepare(project);
  project.change(/$/, '\n- [ ] Typed\n');
  expect((await project.run(['merge'])).text).toContain(
    `${start}copy active.md aside, run \`git checkout --merge active.md\` and \`merge\`, and redo any edit from the copy.`,
  );

  const copy = project.read();
  project.git('checkout', '--merge', 'active.md');
  expect(await project.token('merge')).toBe('@@OK:MERGED@@');
  project.change(/$/, `\n${/.*Typed\n/.exec(copy)[0].replace(/P1-A\d+:/, '[ ]')}`);
  expect((await project.tasks()).map(({ title }) => title)).toEqual(['One', 'Two', 'Ours', 'Theirs', 'Typed']);
});

test('the cure for a line that was changed two ways ends the conflict', async () => {
  const project = await conflicted([change('First', 'Our')], [change('First', 'Their')]);
  expect((await project.run(['merge'])).lines.at(-1)).toBe(
    'Resolve the file by hand, run `merge` again for duplicate ids, and then stage it with `git add`.',
  );
  expect(await project.write({ 'active.md': BASE }).token('merge')).toBe('@@OK:MERGED@@');
  project.git('add', 'active.md');
  expect(await project.token('check')).toBe('@@OK:CHECK@@');
});

test.each([
  ['-merge', { '.gitattributes': '*.md -merge\n', 'active.md': BASE }],
  ['binary', { '.gitattributes': '*.md binary\n', 'active.md': BASE }],
  ['UTF-16', { 'active.md': Buffer.from(`\ufeff${BASE}`, 'utf16le') }],
])('a conflict with no markers (%s) is merged with the work that was done in it since', async (_, files) => {
  const project = await conflicted(...ADDS, files);
  await project.run(['note', 'P1-A1', 'since']);
  for (const _ of ['first', 'again']) {
    expect(await project.token('merge')).toBe('@@OK:MERGED@@');
    expect(await brief(project)).toEqual([
      'P1-A1 One TODO since',
      'P1-A2 Two TODO',
      'P1-A4 Ours TODO',
      'P1-A5 Theirs TODO',
    ]);
  }
});

test('an autostash that git left conflicted is merged', async () => {
  const files = { 'active.md': board(block('P1-A1', 'One'), block('P1-A2', 'Two')) };
  const upstream = [
    ['complete', 'P1-A1'],
    ['complete', 'P1-A2'],
    ['add', '--top', 'Urgent'],
  ];
  const project = await diverge([], upstream, files);
  await project.run(['add', 'Mine']);
  project.git('pull', '--rebase', '--autostash', '.', 'side');
  expect((await project.run(['merge'])).stdout).toContain('@@OK:MERGED@@');
  expect((await project.tasks()).map(({ title }) => title)).toEqual(['Urgent', 'One', 'Two', 'Mine']);
});

test("markers that git did not write, such as Jujutsu's, are not blamed on an edit", async () => {
  const project = await conflicted(...ADDS);
  project.change(
    /<{7} .*\n([\s\S]*?)={7}\n/,
    '<<<<<<< Conflict 1 of 1\n%%%%%%% Changes from base\n+$1+++++++ Side #2\n',
  );
  const { token, text } = await project.run(['merge']);
  expect([token, text]).toEqual([expect.stringMatching(/^@@ERR:CONFLICT/), expect.stringContaining('cannot tell')]);
  expect(text).not.toContain('was edited');
});

test('markers that one side only quotes in a fence are no conflict', async () => {
  const example = change(/$/, '\n~~~\n<<<<<<< HEAD\n>>>>>>> side\n~~~\n');
  const project = await conflicted([['add', 'Ours'], example], ADDS[1]);
  await project.run(['merge']);
  expect(await project.token('list')).toBe('@@OK:LIST:NEXT:P1-A1@@');
});
