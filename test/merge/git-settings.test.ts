// `merge` gives the same result whatever the user's git settings are, and whatever git was used for earlier.

import { describe, expect, test } from 'vitest';
import { at, bothWays, brief, change, conflicted, diverge } from '../support/branches';
import { block, board } from '../support/history.mjs';
import { ENV, POSIX, Project, repository } from '../support/project';

describe.each([['false'], ['true']])('with rerere, and autoUpdate %s,', (autoUpdate) => {
  test.each([
    ['merge', 'side'],
    ['rebase', 'main', 'side'],
  ])('a note on an archived task outlives a replayed resolution in a %s', async (...again) => {
    for (const sides of bothWays([['complete', 'P1-A1'], ['archive']], [['note', 'P1-A1', 'mind the cache']])) {
      const project = await diverge(...sides);
      project.git('config', 'rerere.enabled', 'true');
      project.git('config', 'rerere.autoUpdate', autoUpdate);
      expect(project.tryGit('merge', 'side')).toBe(false);
      expect((await project.run(['merge'])).text.match(/stays finished/g)).toHaveLength(1);
      const archive = project.commit().read('archive.md');
      expect(archive).toContain('Note: mind the cache');

      project.git('reset', '-q', '--hard', 'HEAD^');
      expect(project.tryGit(...again)).toBe(false);
      expect(project.read()).not.toMatch(/<<<<<<<|mind the cache/);
      for (const _ of ['first', 'again'])
        expect([await project.token('merge'), project.read('archive.md')]).toEqual(['@@OK:MERGED@@', archive]);
    }
  });
});

test('a title that a person has chosen for an archived task, between two rewordings, stays', async () => {
  const project = await conflicted([change('One', 'Uno'), ['complete', 'P1-A1'], ['archive']], [change('One', 'Eins')]);
  project.git('checkout', '--ours', 'active.md');
  expect(await project.token('merge')).toBe('@@OK:MERGED@@');
  expect(project.read('archive.md')).toContain('P1-A1: Uno');
});

/** main has added P1-A2, Mine. The branch `other` has another P1-A2, and `side` notes P1-A1 as main does. */
async function withUnrelatedBranch() {
  const project = repository().commit({ 'active.md': board(block('P1-A1', 'One')) });
  project.git('branch', 'other');
  await at('09:00', 'add', 'Mine')(project);
  project.commit().git('checkout', '-q', 'other');
  await at('10:00', 'add', 'Unrelated')(project);
  project.commit().git('checkout', '-qb', 'side', 'main');
  await project.run(['note', 'P1-A1', 'side']);
  project.commit().git('checkout', '-q', 'main');
  await project.run(['note', 'P1-A1', 'main']);
  return project.commit();
}
const UNDISPUTED = ['P1-A1 One TODO main | side', 'P1-A2 Mine TODO'];

test('a stash on another branch renumbers nothing in a later cherry-pick', async () => {
  const project = await withUnrelatedBranch();
  project.git('checkout', '-q', 'other');
  project.change('Unrelated', 'Stashed').git('stash');
  project.git('checkout', '-q', 'main');
  expect(project.tryGit('cherry-pick', 'side')).toBe(false);
  await project.run(['merge']);
  expect(await brief(project)).toEqual(UNDISPUTED);
});

test.each(['--merge', '--apply'])(
  'a rebase %s goes by its own start, wherever ORIG_HEAD has been moved',
  async (backend) => {
    const project = await withUnrelatedBranch();
    expect(project.tryGit('rebase', backend, 'main', 'side')).toBe(false);
    project.git('update-ref', 'ORIG_HEAD', 'other');
    await project.run(['merge']);
    expect(await brief(project)).toEqual(UNDISPUTED);
  },
);

test.runIf(POSIX)("none of the user's global hooks runs", async () => {
  const home = new Project();
  const hook = `#!/bin/sh\ntouch '${home.path('ran')}'\n`;
  const events = ['post-index-change', 'reference-transaction', 'post-checkout'];
  const configured = `[hook "mine"]\ncommand = ${home.path('hooks/post-checkout')}\n${events.map((event) => `event = ${event}\n`).join('')}`;
  home.write({
    config: `[include]\npath = ${ENV.GIT_CONFIG_GLOBAL}\n[core]\nhooksPath = ${home.path('hooks')}\n${configured}`,
    ...Object.fromEntries(events.map((event) => [`hooks/${event}`, hook])),
  });
  home.sh('chmod +x hooks/*');
  const project = await conflicted([['add', 'Ours']], [['add', 'Theirs']]);
  // Without git's record of the conflict, `merge` has git redo it in a temporary repository.
  project.git('update-ref', '-d', 'AUTO_MERGE');
  const { token } = await project.run(['merge'], { env: { GIT_CONFIG_GLOBAL: home.path('config') } });
  expect([token, home.has('ran')]).toEqual(['@@OK:MERGED@@', false]);
});
