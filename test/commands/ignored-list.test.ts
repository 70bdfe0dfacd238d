// With active.md and archive.md out of git, one list serves every branch. See docs/merging.md.

import { expect, test } from 'vitest';
import { boardWith } from '../support/history.mjs';
import { pilot, repository } from '../support/project';

const IGNORE = { '.gitignore': 'active.md\narchive.md\n' };

test('the commands work on an ignored list, and what is finished on a branch stays finished on main', async () => {
  const project = pilot(repository(IGNORE)).write({ 'active.md': boardWith(2) }, 0);
  project.git('checkout', '-qb', 'side');
  expect([await project.token('complete', 'P1-A1'), await project.token('archive')]).toEqual([
    '@@OK:COMPLETE:P1-A1@@',
    '@@OK:ARCHIVED:1@@',
  ]);
  project.commit({ 'fix.txt': '' }).git('checkout', '-q', 'main');
  expect([await project.token('list'), await project.token('age'), await project.token('check')]).toEqual([
    '@@OK:LIST:NEXT:P1-A2@@',
    '@@OK:AGE:STALE:3.2h:6c@@',
    '@@OK:CHECK@@',
  ]);
  expect((await project.run(['handoff'])).text).toContain('P1-A1: Task number 1');
  expect(project.git('status', '--porcelain')).toBe('');
});
