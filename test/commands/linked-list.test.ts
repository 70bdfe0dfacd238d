// With active.md and archive.md as links into a folder that ignores itself, one list serves every branch.
// The set-up is read from docs/merging.md.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { below, startAgent } from '../support/agent';
import { boardWith } from '../support/history.mjs';
import { HOME, POSIX, Project, pilot, repository, scratch } from '../support/project';

const page = readFileSync(join(HOME, 'docs/merging.md'), 'utf8');
const commandsBetween = (first, last) =>
  page.slice(page.indexOf(first), page.indexOf(last, page.indexOf(first))).replace(/^\$ /gm, '');
const LINK_LIST = commandsBetween('$ git branch older', '$ git checkout -qb');
const LINK_WORKTREE = commandsBetween('$ echo /.tasks', '$ (cd');

async function linked(files = {}) {
  const project = pilot(repository({ ...files, 'active.md': boardWith(3) }, join(scratch(), 'first')));
  project.sh(LINK_LIST, { env: { GIT_AUTHOR_DATE: '2026-12-01T11:45:00Z' } });
  expect([await project.token('complete', 'P1-A1'), await project.token('archive')]).toEqual([
    '@@OK:COMPLETE:P1-A1@@',
    '@@OK:ARCHIVED:1@@',
  ]);
  return project;
}

describe.runIf(POSIX)('a linked list', () => {
  test.each([
    'git checkout -q older && git checkout -q main',
    'git checkout -q HEAD~3 && git checkout -q main',
    'git reset --hard',
    'git clean -fd',
    'touch new && git stash -u',
  ])('survives `%s`', async (command) => {
    const project = await linked();
    project.sh(command);
    expect([await project.token('list'), project.git('status', '--porcelain')]).toEqual(['@@OK:LIST:NEXT:P1-A2@@', '']);
    expect((await project.run(['handoff'])).text).toContain('P1-A1: Task number 1');
  });

  test('can be made from a list that git ignores', async () => {
    const project = await linked({ '.gitignore': 'active.md\narchive.md\n' });
    project.sh('git checkout -q older && git checkout -q main');
    expect(await project.token('list')).toBe('@@OK:LIST:NEXT:P1-A2@@');
  });

  test('gives FILE on a branch that only ignores the list, since git would overwrite a new one', async () => {
    const project = pilot(repository({ '.gitignore': 'active.md\narchive.md\n' })).write({ 'active.md': boardWith(3) });
    project.sh(`${LINK_LIST}git checkout -q older`);
    for (const args of [['list'], ['add', 'x'], ['init']]) {
      expect((await project.refuses(args, 'FILE:1')).lines[0]).toBe(
        'active.md is missing, but .tasks/active.md exists.',
      );
    }
    project.sh('ln -s .tasks/active.md .');
    expect(await project.token('add', 'x')).toBe('@@OK:ADDED:P1-A4@@');
    project.git('checkout', '-q', 'main');
    expect(project.read()).toContain('P1-A4: x');
  });

  test('works with age, check, merge and the hook', async () => {
    const project = await linked();
    expect([await project.token('age'), await project.token('check'), await project.token('merge')]).toEqual([
      '@@OK:AGE:STALE:3.2h:6c@@',
      '@@OK:CHECK@@',
      '@@OK:MERGED@@',
    ]);
    const { tool } = await startAgent(project.read(), { project });
    project.change(...below('P1-A2', 'As CSV.'));
    expect(await tool()).toContain('As CSV.');
  });

  test('is not called merged where an older branch has changed its own list', async () => {
    const project = await linked();
    project.git('checkout', '-q', 'older');
    await project.run(['complete', 'P1-A2']);
    project.commit().git('checkout', '-q', 'main');
    expect(project.tryGit('merge', 'older')).toBe(false);
    expect((await project.refuses(['merge'], 'CONFLICT:1')).text).toContain('keep the link');
  });

  test('is shared by a worktree, whose commits do not include its link', async () => {
    const project = await linked();
    project.sh(LINK_WORKTREE);
    const second = new Project({}, project.path('../second'));
    expect(await second.token('ask', 'P1-A2', 'Which?')).toBe('@@OK:ASKED:P1-A2@@');
    second.commit({ 'fix.txt': '' }).git('clean', '-fd');
    project.git('merge', 'second');
    for (const one of [project, second]) expect(await one.token('list')).toBe('@@OK:LIST:NEXT:P1-A3@@');
  });

  test('gives FILE in a fresh clone, until its folder is created', async () => {
    const clone = new Project();
    (await linked({ 'app/package.json': {} })).git('clone', '-q', '.', clone.dir);
    for (const args of [
      ['list'],
      ['add', 'x'],
      ['note', 'P1-A2', 'x'],
      ['archive'],
      ['merge'],
      ['handoff'],
      ['init'],
    ]) {
      const { lines } = await clone.refuses(args, 'FILE:1', { cwd: 'app' });
      expect(lines).toEqual([
        'active.md is a link to .tasks/active.md, whose folder is missing.',
        expect.stringContaining('create it with a .gitignore'),
      ]);
    }
    expect((await clone.refuses(['check'], 'CHECK')).text).toContain('whose folder is missing');
    clone.write({ '.tasks/.gitignore': '*\n' });
    expect([await clone.token('add', 'x'), clone.git('status', '--porcelain')]).toEqual(['@@OK:ADDED:P1-A1@@', '']);
  });
});
