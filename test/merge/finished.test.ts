// Finished work stays finished on any branch, and the output says when `merge` is needed.

import { describe, expect, test } from 'vitest';
import { BASE, brief, change, commit, conflicted, diverge, merged, rebase } from '../support/branches';
import { block, board } from '../support/history.mjs';
import { Project, repository } from '../support/project';

const finish = (id) => [['complete', id, 'ran'], ['archive']];
const archived = (project) => project.read('archive.md').match(/(?<=^- |Note: ).+/gm);

async function play(project, ...steps) {
  for (const step of steps) expect(await project.token(...step)).toMatch(/^@@OK/);
  return project.commit();
}

describe('a task that one side archived', () => {
  test.each([
    ['a note', [['note', 'P1-A1', 'back up first']], ['P1-A1: One', 'ran | back up first']],
    ['a new title', [change(': One', ': Uno')], ['P1-A1: Uno', 'ran']],
  ])('stays finished, and gains %s from the other', async (_, edit, expected) => {
    for (const sides of [
      [finish('P1-A1'), edit],
      [edit, finish('P1-A1')],
    ]) {
      const project = await conflicted(...sides);
      expect((await project.run(['merge'])).lines.at(-1)).toBe('Resolved. Stage it with: git add active.md archive.md');
      expect([await brief(project), archived(project)]).toEqual([['P1-A2 Two TODO'], expected]);
      expect(project.read('archive.md')).toContain('Status: COMPLETED');
    }
  });

  test('stays finished where it was typed by hand, and each side gave it an id', async () => {
    const later = (project) => project.run(['note', 'P1-A1', 'x'], { env: { TASK_NOW: '2026-12-02T00:00:00Z' } });
    const files = { 'active.md': BASE.replace('\nFirst', '\n- [ ] Typed\n\nFirst') };
    const project = await merged([['list'], ...finish('P1-A3')], [later, ['note', 'P1-A3', 'y']], files);
    expect([(await brief(project)).length, archived(project)]).toEqual([2, ['P1-A3: Typed', 'ran | y']]);
  });

  test('is named by its title where it was ticked and has no id', async () => {
    const files = { 'active.md': BASE.replace('\nFirst', '- [x] Ticked\n\nFirst') };
    const project = await conflicted([['archive']], [change('Ticked\n', '$&  - Mind this.\n')], files);
    expect((await project.run(['merge'])).lines).toContain(
      "A task with no id stays finished, in archive.md, and gets the other side's edit: Ticked",
    );
    expect(project.read('archive.md')).toContain('- [x] Ticked\n  - Mind this.\n');
  });

  test('is not a later task with the same title', async () => {
    const project = await play(repository({ 'active.md': BASE }), ...finish('P1-A1'), ['add', '--top', 'One']);
    expect((await project.run(['list'])).stdout).toMatch(/^[^`]*NEXT:P1-A3@@\n$/);
    expect((await project.run(['merge'])).lines).toEqual(['There is no conflict and no duplicate id.']);
  });
});

describe('a branch that is merged again after a squash', () => {
  async function squashed(...steps) {
    const project = await diverge([], steps);
    project.git('merge', '--squash', 'side');
    return project.commit();
  }

  test('does not bring back its finished task, although git reports no conflict', async () => {
    const project = await play(await squashed(['add', 'Migrate']), ...finish('P1-A3'));
    expect(project.tryGit('merge', 'side')).toBe(true);
    const { token, text } = await project.run(['list']);
    expect([token, text]).toEqual([
      '@@OK:LIST:NEXT:P1-A1@@',
      expect.stringMatching(/`merge`.*delete it from archive.md/),
    ]);
    expect((await project.run(['complete', 'P1-A1'])).text).toMatch(/^Next: P1-A2: Two\n(?: .*\n)*Warning.*`merge`/);
    expect((await project.run(['merge'])).lines).toEqual(['P1-A3 stays finished, in archive.md: Migrate']);
    expect([project.read().includes('Migrate'), archived(project)]).toEqual([false, ['P1-A3: Migrate', 'ran']]);
  });

  test('does not ask its answered question again', async () => {
    const project = await play(await squashed(['ask', 'P1-A1', 'Red?']), ['note', 'P1-A1', 'ANSWER: yes']);
    expect(project.tryGit('merge', 'side')).toBe(false);
    await project.run(['merge']);
    expect((await project.tasks())[0]).toMatchObject({ note: 'ASK(decide): Red? | ANSWER: yes', waiting: false });
  });
});

describe('an open task that archive.md holds as finished', () => {
  const done = block('P1-A1', 'One', { status: 'COMPLETED' });

  test.each([
    ['as we write it', done],
    ['as a person typed it', done.replace('- P1-A1:', '1. [x] **p1-a1** -')],
    ['with a zero in its id', done.replaceAll('P1-A1', 'P1-A01')],
    ['in UTF-16', Buffer.from(`\ufeff${done}`, 'utf16le')],
    ['under a new id', done.replace('- P1-A1', '- P1-A9').replace('as P1-A1', 'as P1-A9, was P1-A1')],
    ['on one side of a conflict', `<<<<<<< HEAD\n=======\n${done}>>>>>>> side\n`],
  ])('%s is never next, until it is deleted there', async (_, archive) => {
    const project = new Project({ 'active.md': BASE, 'archive.md': archive });
    expect(await project.token('list')).toBe('@@OK:LIST:NEXT:P1-A2@@');
    expect((await project.run(['handoff'])).text).toContain('Next:\n- P1-A2');
    expect(await project.write({ 'archive.md': '' }).token('list')).toBe('@@OK:LIST:NEXT:P1-A1@@');
  });

  test('is not next either where its finished copy is in active.md', async () => {
    expect(await new Project({ 'active.md': board(block('P1-A1', 'One'), done) }).token('list')).toBe(
      '@@OK:LIST:WAITING@@',
    );
  });
});

test('list names merge when only archive.md is conflicted, and merge leaves an unreadable one alone', async () => {
  const project = new Project({ 'active.md': BASE, 'archive.md': '<<<<<<< HEAD\n=======\n>>>>>>> side\n' });
  expect((await project.run(['list'])).text).toMatch(/Warning: archive.md has git conflict markers.*`merge`/);
  project.write({ 'archive.md': '```\n' });
  expect([await project.token('merge'), project.read('archive.md')]).toEqual(['@@OK:MERGED@@', '```\n']);
});

test('an id that an archived task has too is warned of, refused, and then retired', async () => {
  const project = await diverge([['add', 'Ours']], [['add', 'Theirs'], ...finish('P1-A3')]);
  expect(project.tryGit('merge', 'side')).toBe(true);
  for (const command of ['list', 'check']) {
    expect((await project.run([command])).text).toMatch(
      /Warning.*`merge`: another task in archive.md has the id P1-A3/,
    );
  }
  await project.refuses(['complete', 'P1-A3'], 'DUPLICATE_ID:P1-A3');
  expect((await project.run(['merge'])).lines[0]).toBe('P1-A3 is now P1-A4: Ours');
  expect((await project.refuses(['complete', 'P1-A3'], 'NOT_FOUND:P1-A3')).text).toMatch(
    /archive.md.*Theirs\n.*P1-A4: Ours/,
  );
  expect((await project.run(['list'])).text).not.toContain('Warning');
});

test('an id that both sides gave out and archived is retired in archive.md', async () => {
  const project = await merged([['add', 'Ours'], ...finish('P1-A3')], [['add', 'Theirs'], ...finish('P1-A3')]);
  expect(archived(project)).toEqual(['P1-A4: Ours', 'ran', 'P1-A5: Theirs', 'ran']);
  expect(await project.token('add', 'Later')).toBe('@@OK:ADDED:P1-A6@@');
});

test('after a criss-cross merge only disputed ids change, and nothing returns', async () => {
  const project = await diverge([['add', 'Ours']], [['add', 'Theirs']]);
  const join = async (commit) => {
    expect(project.tryGit('merge', commit)).toBe(false);
    expect(await project.token('merge')).toBe('@@OK:MERGED@@');
    project.commit();
  };
  await join('side');
  project.git('checkout', '-q', 'side');
  await join('main~');
  await play(project, ['add', 'Later']);
  project.git('checkout', '-q', 'main');
  await play(project, ...finish('P1-A1'));
  await join('side');
  expect(await brief(project)).toEqual(['P1-A2 Two TODO', 'P1-A7 Ours TODO', 'P1-A8 Theirs TODO', 'P1-A6 Later TODO']);
});

test('a task that git brought back takes no question, is complete already, and does not hide a new one', async () => {
  const project = (await play(repository({ 'active.md': BASE }), ...finish('P1-A1'))).write({ 'active.md': BASE });
  await project.refuses(['ask', 'P1-A1', 'Why?'], 'USAGE');
  project.write({ 'package.json': { signalTask: { verify: 'exit 1' } } });
  expect(await project.token('complete', 'P1-A1')).toBe('@@OK:ALREADY_COMPLETE:P1-A1@@');
  expect(await project.token('add', 'One')).toBe('@@OK:ADDED:P1-A3@@');
});

test('a file that is started anew gives out no id that archive.md has', async () => {
  const project = await play(repository({ 'active.md': BASE }), ...finish('P1-A2'));
  expect(await project.write({ 'active.md': '# Tasks\n' }).token('add', 'New')).toBe('@@OK:ADDED:P1-A3@@');
  await project.write({ 'active.md': '- [ ] Typed\n' }).run(['archive']);
  expect(await brief(project)).toEqual(['P1-A3 Typed TODO']);
});

test('init puts no new file in the place of a deleted one that has tasks', async () => {
  const project = repository().commit({ 'active.md': BASE });
  project.git('rm', '-q', 'active.md');
  await project.refuses(['init'], 'FILE:1');
});

test('an indented task is still a task of its own in archive.md', async () => {
  const project = new Project({ 'active.md': '## P1: a\n\n- [x] Old\n\n### Later\n\n  - [x] P1-A2: Two\n    more\n' });
  await project.run(['archive']);
  expect(project.read('archive.md')).toMatch(/\n- \[x\] P1-A2: Two\n {2}more\n$/);
  expect((await project.run(['list', 'P1-A2'])).text).toContain('is in archive.md');
});

test('an id that a rebase gave a task stays with it when a later commit archives it', async () => {
  const project = await diverge(
    [['add', 'Ours']],
    [['add', 'Dig'], commit, ['complete', 'P1-A3'], commit, ['archive']],
  );
  const said = await rebase(project, ['rebase', 'main', 'side']);
  expect(said).toMatch(/P1-A3 is now P1-A5: Dig[\s\S]*P1-A5 stays finished, in archive.md: Dig/);
  expect((await project.run(['list', 'P1-A5'])).text).toContain('P1-A5 is in archive.md');
});
