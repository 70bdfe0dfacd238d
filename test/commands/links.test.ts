// A symbolic link in place of active.md, and the changelog's steps from an untracked list back to a tracked one.

import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { boardWith } from '../support/history.mjs';
import { HOME, POSIX, Project, repository, scratch } from '../support/project';

/** What the manuals of 0.7.0 and 0.6.0 advised: first in the clone, and then in a worktree beside it. */
const RECIPES = {
  links: [
    `mkdir .tasks && echo '*' > .tasks/.gitignore && mv active.md archive.md .tasks
     ln -s .tasks/active.md .tasks/archive.md . && echo /.tasks >> .git/info/exclude`,
    'ln -s ../first/.tasks .',
  ],
  '.gitignore': [
    "printf 'active.md\\narchive.md\\n' > .gitignore && git rm -q --cached active.md archive.md",
    'cp ../first/active.md ../first/archive.md .',
  ],
};

async function untracked(recipe) {
  const first = repository({ 'active.md': boardWith(3), 'archive.md': '' }, join(scratch(), 'first')).commit();
  first.git('branch', 'older');
  first.sh(RECIPES[recipe][0]);
  first.commit().git('worktree', 'add', '-q', '../second');
  expect([await first.token('complete', 'P1-A1'), await first.token('archive')]).toEqual([
    '@@OK:COMPLETE:P1-A1@@',
    '@@OK:ARCHIVED:1@@',
  ]);
  const second = new Project({}, first.path('../second'));
  second.sh(RECIPES[recipe][1]);
  return { first, second };
}

/** One numbered step of the changelog. */
function textOfStep(number) {
  const page = readFileSync(join(HOME, 'docs/changelog.md'), 'utf8');
  return new RegExp(`^${number}\\. .*(?:\\n {3}.*)*`, 'm').exec(page)[0];
}

function commandsOfStep(number, safe) {
  const commands = textOfStep(number).match(/`[^`]+`/g);
  return commands.map((command) => command.slice(1, -1).replaceAll('SAFE', safe));
}

function runStep(number, project, safe) {
  for (const command of commandsOfStep(number, safe)) project.sh(command);
}

describe.runIf(POSIX)("the changelog's steps", () => {
  test.each([
    ['links', 'true'],
    ['links', 'cp active.md edited && mv edited active.md'], // As `sed -i` does, which replaces the link.
    ['.gitignore', 'true'],
  ])('lead from %s to a tracked list and lose nothing, after `%s` in a worktree', async (recipe, command) => {
    const { first, second } = await untracked(recipe);
    second.commit({ 'fix.txt': '' }).sh(command);
    await second.run(['note', 'P1-A2', 'from the worktree']);
    const copies = new Map([first, second].map((one) => [one, new Project().path('safe')]));
    const [list, archive] = [first.read(), first.read('archive.md')];

    for (const step of [1, 2]) for (const [one, safe] of copies) runStep(step, one, safe);
    if (first.has('.gitignore')) first.write({ '.gitignore': '' });
    for (const step of [3, 4]) runStep(step, first, copies.get(first));
    second.git('merge', 'main');

    expect(readFileSync(join(copies.get(second), 'active.md'), 'utf8')).toContain('from the worktree');
    first.sh('git checkout -q older && git merge -q main && git checkout -q main && git clean -fdx');
    for (const one of [first, second]) {
      expect([one.read(), one.read('archive.md'), lstatSync(one.path('active.md')).isFile()]).toEqual([
        list,
        archive,
        true,
      ]);
      expect([await one.token('list'), one.git('status', '--porcelain', '--ignored')]).toEqual([
        '@@OK:LIST:NEXT:P1-A2@@',
        '',
      ]);
    }
  });

  test("do not overwrite another clone's copy where a folder's name is used again", () => {
    const safe = new Project().path('safe');
    runStep(1, new Project({ 'active.md': 'The first list.' }), safe);
    // `project.sh` would stop at the first failure by itself, which a person's shell does not.
    const second = new Project({ 'active.md': 'The second list.' });
    expect(() => second.sh(`set +e; ${commandsOfStep(1, safe).join('; ')}`)).toThrow();
    expect(readFileSync(join(safe, 'active.md'), 'utf8')).toBe('The first list.');
  });

  test('say to merge, which works in a worktree where git refuses a rebase', async () => {
    const { first, second } = await untracked('links');
    const safe = new Project().path('safe');
    runStep(1, first, safe);
    for (const one of [first, second]) runStep(2, one);
    for (const step of [3, 4]) runStep(step, first, safe);
    expect(textOfStep(5)).toMatch(/\bmerge\b/);
    expect([second.tryGit('rebase', 'main'), second.tryGit('merge', 'main')]).toEqual([false, true]);
  });

  test('work where nothing has been archived yet', async () => {
    const project = repository({ 'active.md': boardWith(3), '.gitignore': 'active.md\n' }).commit();
    const safe = new Project().path('safe');
    project.write({ '.gitignore': '' });
    for (const step of [1, 2, 3, 4]) runStep(step, project, safe);
    expect([project.git('show', 'HEAD:active.md').trim(), await project.token('check')]).toEqual([
      boardWith(3).trim(),
      '@@OK:CHECK@@',
    ]);
  });
});

describe.runIf(POSIX)('a link', () => {
  test('is followed and kept, so a list that 0.7.0 linked still opens', async () => {
    const { first, second } = await untracked('links');
    expect(await second.token('add', 'Four')).toBe('@@OK:ADDED:P1-A4@@');
    expect([first.read('.tasks/active.md'), first.git('status', '--porcelain')]).toEqual([
      expect.stringContaining('P1-A4: Four'),
      '',
    ]);
  });

  test.each(['.tasks/active.md', 'renamed.md'])(
    'to %s, which is missing, gives FILE until a copy takes its place',
    async (target) => {
      const project = repository({ 'app/package.json': {} });
      project.sh(`ln -s ${target} active.md`);
      for (const args of ['list', 'add x', 'note P1-A2 x', 'archive', 'merge', 'handoff', 'init']) {
        expect((await project.refuses(args.split(' '), 'FILE:1', { cwd: 'app' })).lines).toEqual([
          `active.md is a link to ${target}, which is missing.`,
          'Delete the link, and put a copy of that file in its place. Another clone or worktree may have it.',
        ]);
      }
      expect((await project.refuses(['check'], 'CHECK')).text).toContain('which is missing');
      project.sh('rm active.md');
      expect(await project.write({ 'active.md': boardWith(3) }).token('add', 'x')).toBe('@@OK:ADDED:P1-A4@@');
    },
  );
});
