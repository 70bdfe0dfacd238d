// What people do by hand on one side of a merge: ticking, moving, rewording, reopening and renaming.

import { expect, test } from 'vitest';
import { at, BASE, bothWays, brief, change, conflicted, diverge, merged } from '../support/branches';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const STEPS = { 'active.md': board(`${block('P1-A1', 'One')}  - [ ] a\n  - [ ] b\n`) };

test('a box that is ticked while the other side gives the task its id stays finished', async () => {
  for (const sides of bothWays([change('[ ]', '[x]')], [['list']]))
    expect(await brief(await merged(...sides, { 'active.md': '- [ ] Fix\n' }))).toEqual(['P1-A1 Fix COMPLETED']);
});

test('an open copy in another project is joined with the finished task', async () => {
  const moved = `${board(block('P1-A1', 'One', { status: 'COMPLETED' }))}\n## P2: web\n\n${block('P1-A1', 'One')}`;
  const project = new Project({ 'active.md': moved });
  expect((await project.run(['merge'])).text).toContain('is one task again');
  expect(await brief(project)).toEqual(['P1-A1 One COMPLETED']);
});

test('a task that was renumbered and reworded is still completed by a branch that knows its old id', async () => {
  const renumbered = change(/P1-A1: One([\s\S]*?)as P1-A1/, 'P1-A7: Uno$1as P1-A7, was P1-A1');
  for (const sides of bothWays([renumbered], [['complete', 'P1-A1']]))
    expect(await brief(await merged(...sides))).toEqual(['P1-A7 Uno COMPLETED', 'P1-A2 Two TODO']);
});

test('where git has no version to show that a finished task was reworded, merge names the doubt', async () => {
  const project = await diverge([], [at('09:00', 'add', 'Fix teh bug')]);
  project.git('merge', '--squash', 'side');
  await project.commit().change('teh', 'the').run(['complete', 'P1-A3']);
  expect(project.commit().tryGit('merge', 'side')).toBe(false);
  expect((await project.run(['merge'])).text).toContain(
    'If P1-A5 ("Fix teh bug") only rewords the finished P1-A4 ("Fix the bug"), cancel it.',
  );
});

test('a task that both reopened, and one completed again, is completed', async () => {
  const done = board(block('P1-A1', 'One', { status: 'COMPLETED' }).replace(/\n$/, ', completed 2026-12-01T09:00Z\n'));
  const reopen = change('COMPLETED', 'TODO');
  for (const sides of bothWays([reopen], [reopen, at('10:00', 'complete', 'P1-A1', 'redone')]))
    expect(await brief(await merged(...sides, { 'active.md': done }))).toEqual(['P1-A1 One COMPLETED redone']);
});

test('the current project follows their renaming of it', async () => {
  const project = await merged([['add', 'Ours']], [change(/app/g, 'site'), ['add', 'Theirs']]);
  expect(project.read()).toContain('Current project: site\n');
});

test('a step that is ticked while the task is archived appears once', async () => {
  const project = await merged([['complete', 'P1-A1'], ['archive']], [change('[ ] b', '[x] b')], STEPS);
  expect(project.read('archive.md').match(/\[.\] \w/g)).toEqual(['[ ] a', '[x] b']);
});

test('a ticked step is not taken for the deleted one above it', async () => {
  const project = await merged([change('  - [ ] a\n  - [ ] b', '  - [x] b')], [change('[ ] a', '[x] a')], STEPS);
  expect(project.read().match(/\[.\] [ab]$/gm)).toEqual(['[x] a', '[x] b']);
});

test('a conflict inside a fence is never called resolved', async () => {
  const files = { 'active.md': `${BASE}\n~~~\nold\n~~~\n` };
  const project = await conflicted([change('old', 'ours')], [change('old', 'theirs')], files);
  for (const args of [['list'], ['add', 'Three'], ['archive']])
    expect(await project.token(...args)).toMatch(/^@@ERR:CONFLICT/);
  expect(await project.change('TODO', 'done').token('merge')).toMatch(/^@@ERR:CONFLICT/);
});

test('merge gives no all-clear for an archive that it could not read', async () => {
  const project = new Project({ 'active.md': BASE, 'archive.md': '```\n' });
  expect((await project.run(['merge'])).text).toMatch(/^archive.md cannot be read, so it was not compared[^\n]*$/);
  expect([(await project.run(['check'])).text, project.read('archive.md')]).toEqual([
    expect.stringContaining('archive.md line 1: this fence is never closed'),
    '```\n',
  ]);
});

test('a line that appears twice is followed by its place, not by its text alone', async () => {
  const files = { 'active.md': `${BASE}\nTBD\nKeep\nTBD\n` };
  const project = await merged(
    [change('TBD\nKeep', 'Keep'), ['add', 'A']],
    [change(/TBD\n$/, 'Decided\n'), ['add', 'B']],
    files,
  );
  expect(project.read()).toMatch(/Second line.\n\nKeep\nDecided\n\n- P1-A4/);
});

test('completing beats cancelling', async () => {
  for (const sides of bothWays([change('TODO', 'cancelled')], [['complete', 'P1-A1']]))
    expect((await brief(await merged(...sides)))[0]).toBe('P1-A1 One COMPLETED');
});

test('a note on an archived task does not land on another task that once had its id and date', async () => {
  const other = block('P1-A7', 'Other').replace('as P1-A7', 'as P1-A7, was P1-A2');
  const ours = [['complete', 'P1-A2'], ['archive'], change(/$/, `\n${other}`)];
  const project = await merged(ours, [['note', 'P1-A2', 'mind the cache']]);
  expect(await brief(project)).toEqual(['P1-A1 One TODO', 'P1-A7 Other TODO']);
  expect(project.read('archive.md')).toContain('Note: mind the cache');
});

test('in a file with no counters, the id of a task that a side deleted is not given out by the merge', async () => {
  const tasks = (...blocks) => ({ 'active.md': blocks.join('\n') });
  const [one, last] = [block('P1-A1', 'One'), block('P1-A9', 'Deleted')];
  const done = `# Archive\n\n${block('P1-A1', 'One', { status: 'COMPLETED' })}`;
  const project = await merged(
    [(side) => side.write({ ...tasks(block('P1-A2', 'Ours')), 'archive.md': done })],
    [(side) => side.write(tasks(block('P1-A1', 'One', { note: 'n' }), block('P1-A2', 'Theirs')))],
    tasks(one, last),
  );
  expect((await project.tasks()).map(({ id }) => id).sort()).toEqual(['P1-A10', 'P1-A11']);
});

test('a task that one side finished by hand and the other completed counts as done in the handoff', async () => {
  for (const sides of bothWays([change('TODO', 'done')], [['complete', 'P1-A1']]))
    expect((await (await merged(...sides)).run(['handoff'])).text).toMatch(/^Done in the last 24 hours:\n- P1-A1/);
});

test('cancelling beats a status that we do not know', async () => {
  for (const sides of bothWays([change('TODO', 'cancelled')], [change('TODO', 'blocked')]))
    expect((await brief(await merged(...sides)))[0]).toBe('P1-A1 One CANCELLED');
});
