// Histories in which it is hard to tell whether two blocks are one task.

import { describe, expect, test } from 'vitest';
import { at, BASE, bothWays, brief, change, commit, conflicted, diverge, merged, rebase } from '../support/branches';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const OLD = ['P1-A1 One TODO', 'P1-A2 Two TODO'];
const type = (title) => change('\nFirst', `\n- [ ] ${title}\n\nFirst`);
const archived = (project) => project.read('archive.md').match(/(?<=^- |Note: ).+/gm);

async function play(project, ...steps) {
  for (const step of steps) await (Array.isArray(step) ? project.run(step) : step(project));
  return project.commit();
}

/** Merges a branch, and returns what `merge` says then. */
async function join(project, ...args) {
  project.tryGit('merge', ...args);
  const { token, text } = await project.run(['merge']);
  expect(token, text).toBe('@@OK:MERGED@@');
  project.commit();
  return text;
}

test.each([
  ['', () => {}],
  [', with `list` between the steps', at('12:00', 'list')],
])('a task that is typed, named and completed in three commits is one task after a rebase%s', async (_, between) => {
  const steps = [change(/$/, '\n- [ ] X\n'), commit, at('09:00', 'list'), commit, at('10:00', 'complete', 'P1-A3')];
  const project = await diverge([at('08:00', 'add', 'Main')], steps);
  await rebase(project, ['rebase', 'main', 'side'], () => between(project));
  const tasks = (await project.tasks()).map(({ title, status }) => `${title} ${status}`);
  expect(tasks.slice(2)).toEqual(['Main TODO', 'X COMPLETED']);
  expect((await project.run(['list'])).text).not.toContain('Warning');
});

test('of two dates that a typed task was given, every merge keeps the earlier, and both branches still find it', async () => {
  for (const sides of bothWays([at('09:00', 'list')], [at('10:00', 'list')])) {
    const project = await diverge(...sides, { 'active.md': BASE.replace('\nFirst', '\n- [ ] X\n\nFirst') });
    await join(project, 'side');
    expect(project.read()).toContain('added 2026-12-02T09:00:00Z as P1-A3\n');
    await play(project, ['complete', 'P1-A3'], ['archive']);
    project.git('checkout', '-q', 'side');
    await join(await play(project, ['note', 'P1-A3', 'late']), 'main');
    expect([await brief(project), archived(project)]).toEqual([OLD, ['P1-A3: X', 'late']]);
  }
});

test('a task that was renumbered, reworded and archived takes the note of a branch that knows none of it', async () => {
  const project = await diverge([at('08:00', 'add', 'Main')], [at('09:00', 'add', 'Fix teh bug')]);
  await join(project, 'side');
  await play(project, change('teh', 'the'), ['complete', 'P1-A5'], ['archive']);
  project.git('checkout', '-q', 'side');
  await join(await play(project, ['note', 'P1-A3', 'see the log']), 'main');
  expect(await brief(project)).toEqual([...OLD, 'P1-A4 Main TODO']);
  expect(archived(project)).toEqual(['P1-A5: Fix the bug', 'see the log']);
});

test('a task that was renumbered and reworded is not told from a rival of the same second by a guess', async () => {
  const project = await diverge([['add', 'Main']], [['add', 'Side']]);
  await join(project, 'side');
  await play(project, change('Side', 'Reworded'));
  project.git('checkout', '-q', 'side');
  await join(await play(project, ['complete', 'P1-A3']), 'main');
  expect((await brief(project)).slice(2).map((row) => row.slice(6))).toEqual([
    'Side COMPLETED',
    'Main TODO',
    'Reworded TODO',
  ]);
});

describe('a finished task', () => {
  const files = { 'active.md': BASE.replace('TODO', 'COMPLETED') };

  test('that one side rewords and both archive is one block, under its id', async () => {
    for (const sides of bothWays([change(': One', ': Uno'), ['archive']], [['archive']]))
      expect(archived(await merged(...sides, files))).toEqual(['P1-A1: Uno']);
  });

  test('that is twice in archive.md is joined', async () => {
    const copies = ['a', 'b'].map((note) => block('P1-A9', 'Old', { status: 'COMPLETED', note }));
    const project = new Project({ 'active.md': BASE, 'archive.md': copies.join('\n') });
    expect((await project.run(['merge'])).lines).toEqual(['P1-A9 appeared twice, and is one task again: Old']);
    expect(archived(project)).toEqual(['P1-A9: Old', 'a | b']);
  });

  test.each([
    ['a merge', (project) => project.tryGit('merge', 'side')],
    ['a squash', (project) => project.tryGit('merge', '--squash', 'side')],
    ['a rebase', (project) => project.tryGit('rebase', 'side')],
  ])('that one side reopens and the other archives stays open in %s', async (_, start) => {
    for (const sides of bothWays([change('COMPLETED', 'TODO')], [['archive']])) {
      const project = await diverge(...sides, files);
      expect(start(project)).toBe(false);
      expect((await project.run(['merge'])).lines[0]).toBe('P1-A1 was reopened on one side, and stays open: One');
      expect([await brief(project), archived(project)]).toEqual([OLD, null]);
      expect(await project.token('list')).toBe('@@OK:LIST:NEXT:P1-A1@@');
    }
  });

  test('that git brought back on one side was not reopened', async () => {
    const project = await diverge([['archive'], (side) => side.write({ 'active.md': BASE })], [['add', 'New']], files);
    await join(project, 'side');
    expect([await brief(project), archived(project)]).toEqual([[OLD[1], 'P1-A3 New TODO'], ['P1-A1: One']]);
  });
});

test('a task that one side moved and the other reworded and archived stays finished, although git sees no conflict', async () => {
  const files = { 'active.md': board(...['One', 'Two', 'Three'].map((title, i) => block(`P1-A${i + 1}`, title))) };
  const finish = [change('Three', 'Drei'), ['complete', 'P1-A3'], ['archive']];
  const project = await diverge([['add', '--top', 'Three']], finish, files);
  expect(project.tryGit('merge', 'side')).toBe(true);
  expect((await project.run(['merge'])).lines).toEqual(['P1-A3 stays finished, in archive.md: Drei']);
  expect(await brief(project)).toEqual(OLD);
});

test.each([
  ['as we write it', BASE],
  ['with no date', BASE.replace(block('P1-A1', 'One'), '- [ ] P1-A1: One\n')],
])('a ticked line with the id and title of an open task (%s) finishes that task', async (_, text) => {
  const project = new Project({ 'active.md': `${text}\n- [x] P1-A1: One\n` });
  expect((await project.run(['list'])).stdout).toMatch(/`merge`[\s\S]*NEXT:P1-A2/);
  await project.run(['merge']);
  expect(await brief(project)).toEqual(['P1-A1 One COMPLETED', OLD[1]]);
});

test('an open line with the id and title of a finished task is not finished on a guess', async () => {
  const project = new Project({ 'active.md': `${BASE.replace('TODO', 'done')}\n- [ ] P1-A1: One\n` });
  await project.run(['merge']);
  expect(await brief(project)).toEqual(['P1-A3 One COMPLETED', OLD[1], 'P1-A4 One TODO']);
});

describe('where the evidence cannot tell, both tasks stay and merge names them, once', () => {
  test.each([
    ['the same id', []],
    ['different ids', [change('next: P1-A3', 'next: P1-A7')]],
  ])('a typed task that was squashed, and then got %s on the two sides', async (_, extra) => {
    const project = await diverge([], [type('X')]);
    await play(project, () => project.git('merge', '--squash', 'side'), commit, at('09:00', 'list'));
    project.git('checkout', '-q', 'side');
    await play(project, ...extra, at('10:00', 'list'));
    expect(await join(project, 'main')).toMatch(/If P1-A\d \("X"\) only repeats P1-A\d \("X"\), cancel it/);
    expect((await brief(project)).filter((row) => row.endsWith('X TODO')).length).toBe(2);
    expect(await join(await play(project, ['add', 'More']), 'main')).not.toContain('If');
  });

  test('a title that both sides added under one id, and one completed', async () => {
    const add = (time) => at(time, 'add', 'Update the docs');
    const project = await conflicted([add('09:00'), ['complete', 'P1-A3']], [add('10:00')]);
    expect((await project.run(['merge'])).text).toContain(
      'If P1-A5 ("Update the docs") only repeats the finished P1-A4 ("Update the docs"), cancel it.',
    );
    expect(await brief(project)).toEqual([...OLD, 'P1-A4 Update the docs COMPLETED', 'P1-A5 Update the docs TODO']);
  });

  test('an open task that was reworded after a squash', async () => {
    const project = await diverge([], [at('09:00', 'add', 'Fix teh bug')]);
    await play(project, () => project.git('merge', '--squash', 'side'), commit, change('teh', 'the'));
    expect(await join(project, 'side')).toContain('If P1-A5 ("Fix teh bug") only rewords P1-A4 ("Fix the bug")');
  });

  test('but not a chore that one side did and added again', async () => {
    const again = [at('09:00', 'add', 'Deploy'), ['complete', 'P1-A3'], at('10:00', 'add', 'Deploy')];
    expect(await join(await diverge(again, [at('11:00', 'add', 'Other')]), 'side')).not.toContain('If');
  });
});

describe('an id that an agent may remember', () => {
  test('is retired where a rebase drops the merge commit that announced it', async () => {
    const project = await diverge([at('09:00', 'add', 'Mine')], [at('10:00', 'add', 'Theirs')]);
    expect(await join(project, 'side')).toContain('P1-A3 is now P1-A4: Mine');
    project.git('checkout', '-q', 'side');
    await play(project, at('11:00', 'add', 'Newer'));
    project.git('checkout', '-q', 'main');
    await rebase(project, ['rebase', 'side']);
    const { text } = await project.refuses(['complete', 'P1-A4'], 'NOT_FOUND:P1-A4');
    expect(text).toMatch(/P1-A4 is now P1-A\d: Mine/);
  });

  test('is retired again where a cherry-pick brings it back', async () => {
    const project = await diverge([at('09:00', 'add', 'Mine')], [at('10:00', 'add', 'Theirs')]);
    project.git('checkout', '-qb', 'third', 'main~');
    await play(project, at('11:00', 'add', 'Third'), commit, ['note', 'P1-A3', 'n']);
    project.git('checkout', '-q', 'main');
    await join(project, 'side');
    expect(project.tryGit('cherry-pick', 'third')).toBe(false);
    expect((await project.run(['merge'])).text).toContain('P1-A3 is now P1-A6: Third');
    await project.refuses(['complete', 'P1-A3'], 'NOT_FOUND:P1-A3');
  });

  test('is refused where git brings it back with no conflict', async () => {
    const renumbered = block('P1-A2', 'Mine').replace('as P1-A2', 'as P1-A2, was P1-A1');
    const project = new Project({ 'active.md': board(renumbered, block('P1-A1', 'Third')) });
    expect((await project.run(['list'])).text).toMatch(/`merge`: another task at line 11 had the id P1-A1 too/);
    const { text } = await project.refuses(['complete', 'P1-A1'], 'DUPLICATE_ID:P1-A1');
    expect(text).toContain('P1-A1 is "Third" in active.md, but was "Mine" in active.md.');
    expect((await project.run(['merge'])).lines[0]).toBe('P1-A1 is now P1-A3: Third');
  });
});

test('merge says so where it only gives a typed task its id', async () => {
  const project = await type('X')(new Project({ 'active.md': BASE }));
  expect((await project.run(['merge'])).lines).toEqual(['Saved active.md, to give ids to 1 task typed by hand.']);
});

describe('one title in two projects is two tasks', () => {
  const TWO = `${board(block('P1-A1', 'One'))}\n## P2: web\n\n<!-- next: P2-A2 -->\n\n${block('P2-A1', 'Two')}`;
  const states = async (project) =>
    (await project.tasks()).flatMap(({ project, title, status }) => (title === 'Test' ? `${project} ${status}` : []));

  test('where a block was pasted, also after one of them is completed and archived', async () => {
    const project = new Project({ 'active.md': `${TWO}\n${block('P1-A1', 'One')}`.replaceAll('One', 'Test') });
    for (const args of [['merge'], ['complete', 'P1-A2'], ['merge'], ['archive'], ['merge']]) await project.run(args);
    expect(await states(project)).toEqual(['web TODO']);
  });

  test.each([
    ['typed', [change('## P2', '- [x] Test\n\n## P2')], [change(/$/, '\n- [ ] Test\n')]],
    [
      'added in one second',
      [
        ['add', 'Test'],
        ['complete', 'P1-A2'],
      ],
      [
        ['switch', 'web'],
        ['add', 'Test'],
      ],
    ],
  ])('where the two sides %s it', async (_, ours, theirs) => {
    const sides = [
      [['note', 'P1-A1', 'a'], ...ours],
      [['note', 'P1-A1', 'b'], ...theirs],
    ];
    expect(await states(await merged(...sides, { 'active.md': TWO }))).toEqual(['app COMPLETED', 'web TODO']);
  });
});

test('a chore that is typed again after a merge is not taken for its finished self', async () => {
  const files = { 'active.md': board('- [ ] Rotate keys\n') };
  const project = await diverge([['list'], ['complete', 'P1-A2']], [(side) => side.write({ other: '' })], files);
  project.git('merge', 'side');
  await project.change(/$/, '\n- [ ] Rotate keys\n').run(['merge']);
  expect(await brief(project)).toEqual(['P1-A2 Rotate keys COMPLETED', 'P1-A3 Rotate keys TODO']);
});

test.each([
  ['Fix the login bug', 'Fix the login page', true],
  ['Fix the login bug', 'Draft the post', false],
])('%j and %j, added in the same second, are named as possibly one task: %s', async (ours, theirs, isNamed) => {
  const project = await conflicted([['add', ours]], [['add', theirs]]);
  expect((await project.run(['merge'])).text.includes('only rewords')).toBe(isNamed);
});
