// Order is the only priority, so a move is a decision, and a merge must not undo it in silence.

import { expect, test } from 'vitest';
import { bothWays, change, conflicted, merged } from '../support/branches';
import { block, board } from '../support/history.mjs';

const blocks = (project, ...titles) => titles.map((title, i) => block(`P${project}-A${i + 1}`, title));
const APP = board(...blocks(1, 'a', 'b', 'c'));
const TWO = `${APP.replace('P2 -', 'P3 -')}\n## P2: web\n\n<!-- next: P2-A3 -->\n\n${blocks(2, 'x', 'y').join('\n')}`;
const titles = async (project) => (await project.tasks()).map(({ title }) => title).join(' ');
const top = (title) => ['add', '--top', title];
const WORK = [
  ['note', 'P1-A3', 'n'],
  ['complete', 'P1-A1'],
  ['add', 'new'],
];

test('a move that only one side made is kept, and what the other appended stays last', async () => {
  for (const sides of bothWays([top('c')], WORK))
    expect(await titles(await merged(...sides, { 'active.md': APP }))).toBe('c a b new');
});

test('a task that is moved takes its paragraph along', async () => {
  const files = { 'active.md': `${APP}\nAsk Sam first.\n` };
  const move = change(/(- P1-A1[\s\S]*)\n(- P1-A3[\s\S]*)/, '$2\n$1');
  for (const sides of bothWays([move], WORK))
    expect((await merged(...sides, files)).read()).toMatch(/as P1-A3\n\nAsk Sam first.\n\n- P1-A1/);
});

test('a paragraph that one side types stays with the task above it, whatever the other moves or adds', async () => {
  const typed = [change(/$/, '\nAsk Sam first.\n'), ['note', 'P1-A3', 'n']];
  for (const steps of [
    [top('c')],
    [
      ['add', 'new'],
      ['complete', 'P1-A3'],
    ],
  ])
    for (const sides of bothWays(typed, steps)) {
      const project = await merged(...sides, { 'active.md': APP });
      expect((await project.run(['list', 'P1-A3'])).text).toContain('Ask Sam first.');
    }
});

test('a task that is moved under another subheading goes there, and a new task stays under its own', async () => {
  const files = {
    'active.md': APP.replace('- P1-A1', '### Now\n\n- P1-A1').replace('- P1-A3', '### Later\n\n- P1-A3'),
  };
  const move = change(/(- P1-A2[\s\S]*?\n\n)(### Later\n\n)/, '$2$1');
  for (const sides of bothWays([move], [['note', 'P1-A2', 'n'], change('### Later', '- [ ] new\n\n### Later')]))
    expect((await merged(...sides, files)).read().match(/(?<=^### |^- P1-A\d: ).*/gm)).toEqual(
      'Now a new Later b c'.split(' '),
    );
});

test('a task and a subheading that one side inserts stay above the task that they were put above', async () => {
  for (const sides of bothWays([change('- P1-A3', '- [ ] x\n\n### Later\n\n- P1-A3'), ['note', 'P1-A3', 'm']], WORK))
    expect((await merged(...sides, { 'active.md': APP })).read().match(/(?<=^### |^- P1-A\d: ).*/gm)).toEqual(
      'a b x Later c new'.split(' '),
    );
});

test('each side may reorder a project of its own', async () => {
  for (const sides of bothWays(
    [top('c'), ['note', 'P2-A2', 'n']],
    [['switch', 'web'], top('y'), ['note', 'P1-A3', 'n']],
  )) {
    const project = await conflicted(...sides, { 'active.md': TWO });
    expect((await project.run(['merge'])).text).not.toContain('reordered');
    expect(await titles(project)).toBe('c a b y x');
  }
});

test('where both reordered one project, ours stays and merge says so', async () => {
  const project = await conflicted([top('c')], [top('b')], { 'active.md': APP });
  expect((await project.run(['merge'])).lines[0]).toBe(
    'Both sides reordered app. Our order stays, so redo their moves by hand.',
  );
  expect(await titles(project)).toBe('c a b');
});

test('the same move on both sides is no disagreement', async () => {
  const project = await conflicted([top('c'), ['add', 'ours']], [top('c'), ['add', 'theirs']], { 'active.md': APP });
  expect((await project.run(['merge'])).text).not.toContain('reordered');
});

test('what they add below a line that we moved to another project stays in its own', async () => {
  const files = { 'active.md': TWO.replace('\n## P2', '\n### Later\n\n## P2') };
  const move = change(/### Later\n\n([\s\S]*)/, '$1\n### Later\n');
  const project = await merged(
    [move, ['add', 'ours'], ['note', 'P1-A1', 'ours']],
    [change('### Later\n', '### Later\n\n- [ ] theirs\n'), ['note', 'P1-A1', 'theirs']],
    files,
  );
  expect((await project.tasks()).map((task) => `${task.project} ${task.title}`)).toContain('app theirs');
});

test("a project's heading that one side pastes again among its tasks changes neither their order nor their project", async () => {
  for (const sides of bothWays([change('- P2-A2', '## P2: web\n\n- P2-A2'), ['note', 'P1-A3', 'm']], WORK)) {
    const tasks = await (await merged(...sides, { 'active.md': TWO })).tasks();
    expect(tasks.map(({ project, title }) => `${project} ${title}`).slice(3)).toEqual(['app new', 'web x', 'web y']);
  }
});

test('a merge in which a task would change its project by accident is refused', async () => {
  const files = { 'active.md': `${TWO}\n## P1: app\n\n- P1-A9: late\n` };
  const moveUp = change(/(\n## P2[\s\S]*)\n## P1: app\n(\n- P1-A9: late\n)/, '$2$1');
  const project = await conflicted([moveUp], [change('- P1-A9', '- P1-A8: early\n\n- P1-A9')], files);
  const { text } = await project.refuses(['merge'], 'CONFLICT:41');
  expect(text).toContain('the headings, text or fences around the tasks');
});
