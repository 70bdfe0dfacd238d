// Two branches have both changed INTENT.md, and git has a conflict in it.

import { describe, expect, test } from 'vitest';
import { BY_GIT, newGoal, READ_INTENT, startAgent, TASKS } from '../support/agent';
import { conflicted, diverge } from '../support/branches';
import { BIN, POSIX, repository } from '../support/project';

const INTENT = '# Intent\n\n## Goal\n\nA shed.\n\n## Progress\n\nNone.\n';
const FILES = { 'active.md': TASKS, 'INTENT.md': INTENT };
const NAMED = /^INTENT.md has git conflict markers from line \d+\. Resolve them by hand\.$/;
const record = (text) => (project) => project.change('None.', text, 'INTENT.md');
const SIDES = [[record('The floor.')], [record('The roof.')]];

test('check fails, and merge says to resolve it by hand', async () => {
  const project = await conflicted(...SIDES, FILES);
  const line = 'INTENT.md has git conflict markers from line 9. Resolve them by hand.';
  expect((await project.refuses(['check'], 'CHECK')).lines[0]).toBe(`1. Failed: ${line}`);
  expect((await project.run(['merge'])).lines).toEqual([line]);
});

test('merge still resolves active.md beside it', async () => {
  const project = await conflicted([...SIDES[0], ['add', 'x']], [...SIDES[1], ['add', 'y']], FILES);
  const { token, lines } = await project.run(['merge']);
  expect([token, ...lines.slice(-2)]).toEqual([
    '@@OK:MERGED@@',
    'Resolved. Stage it with: git add active.md',
    expect.stringMatching(NAMED),
  ]);
});

test('markers in a fence are only an example', async () => {
  const project = repository({ ...FILES, 'INTENT.md': `${INTENT}\n~~~\n<<<<<<< HEAD\n=======\n>>>>>>> side\n~~~\n` });
  expect(await project.token('check')).toBe('@@OK:CHECK@@');
});

describe('a conflict that only git knows of', () => {
  const UNMERGED = 'Git has a conflict in INTENT.md. Resolve it by hand, and then stage it with `git add`.';
  const remove = (project) => project.git('rm', '-q', 'INTENT.md');

  test.each([
    ['is in a fence', SIDES, INTENT.replace('None.', '```\n$&\n```')],
    ['is between our edit and their deletion', [SIDES[0], [remove]], INTENT],
    ['is between our deletion and their edit', [[remove], SIDES[1]], INTENT],
  ])('because it %s fails check and is named by merge, until it is staged', async (_, sides, intent) => {
    const project = await conflicted(...sides, { ...FILES, 'INTENT.md': intent });
    expect((await project.refuses(['check'], 'CHECK')).lines[0]).toBe(`1. Failed: ${UNMERGED}`);
    expect((await project.run(['merge'])).lines).toEqual([UNMERGED]);
    project.write({ 'INTENT.md': INTENT }).git('add', 'INTENT.md');
    expect(await project.token('check')).toBe('@@OK:CHECK@@');
  });

  test('counts only for the project that has the file', async () => {
    const project = await conflicted(...SIDES, { ...FILES, 'app/active.md': TASKS, 'app/INTENT.md': INTENT });
    expect((await project.run(['check'], { cwd: 'app' })).token).toBe('@@OK:CHECK@@');
  });

  test.each(['active.md', 'archive.md'])('in %s fails check too, and its cure works', async (name) => {
    const sides = [[(one) => one.change(/$/, '\nA line.\n', name)], [(one) => one.git('rm', '-q', name)]];
    const project = await conflicted(...sides, { ...FILES, 'archive.md': '# Archive\n' });
    expect((await project.refuses(['check'], 'CHECK')).lines[0]).toBe(
      `1. Failed: Git has a conflict in ${name}. Run \`merge\`, and then stage it with \`git add\`.`,
    );
    expect(await project.token('merge')).toBe('@@OK:MERGED@@');
    project.git('add', name);
    expect(await project.token('check')).toBe('@@OK:CHECK@@');
  });

  test.runIf(POSIX)('between a task file and a link is not called merged', async () => {
    const link = (project) => project.sh('mv active.md .git/list.md && ln -s .git/list.md active.md');
    const project = await conflicted([link], [['complete', 'P1-A1']], FILES);
    await project.refuses(['check'], 'CHECK');
    expect((await project.refuses(['merge'], 'CONFLICT:1')).text).toContain(
      'by hand, and then stage it with `git add`.',
    );
  });

  test.runIf(POSIX)('does not stop `commit -a` where check is the pre-commit hook', async () => {
    const project = await conflicted(...SIDES, FILES);
    project.write({ '.git/hooks/pre-commit': `#!/bin/sh\nexec node "${BIN}" check\n` }).sh('chmod +x .git/hooks/*');
    expect(project.tryGit('commit', '-am', 'with markers')).toBe(false);
    expect(project.write({ 'INTENT.md': INTENT }).tryGit('commit', '-am', 'resolved')).toBe(true);
  });
});

const reword = (text) => (project) => project.change('shed', text, 'INTENT.md');

test.each([
  ['below the goal', 'merge', SIDES],
  ['below the goal', 'rebase', SIDES],
  ['in the goal', 'merge', [[reword('barn')], [reword('house')]]],
  ['in the goal', 'rebase', [[reword('barn')], [reword('house')]]],
])('the hook names a conflict %s once, after git %s, and the goal stays what it was', async (_, how, sides) => {
  const project = await diverge(...sides, FILES);
  const { shell, tool } = await startAgent(TASKS, { project });
  expect(project.tryGit(how, 'side')).toBe(false);
  expect((await shell(`git ${how} side`)).split('\n')).toEqual([READ_INTENT, expect.stringMatching(NAMED)]);
  project.change(/$/, '\n');
  expect(await tool()).toBe('');
  project.change(/$/, '\n', 'INTENT.md');
  expect(await tool()).toBe(READ_INTENT);
  project.git('checkout', 'active.md');
  expect(await shell(`git ${how} --abort`, project.git(how, '--abort'))).toBe(`${READ_INTENT}\n${BY_GIT}`);
});

test('a start gives the goal and one line about the conflict, and a change of the goal is still heard', async () => {
  const project = await conflicted(...SIDES, FILES);
  const { hook, tool } = await startAgent(TASKS, { project });
  const text = await hook('SessionStart');
  expect([text.match(/The goal, .*/g), text.match(/.*conflict.*/g)]).toEqual([
    ['The goal, from INTENT.md: A shed.'],
    [expect.stringMatching(NAMED)],
  ]);
  project.change('shed', 'barn', 'INTENT.md');
  expect(await tool()).toBe(newGoal('A barn.'));
});

describe.each(['merge', 'rebase'])('while git %s has a conflict in the goal', (how) => {
  const goalsIn = (text) => text.match(/A (?:barn|house)/g);
  const abort = ({ project, shell }) => {
    project.git('checkout', 'active.md');
    return shell(`git ${how} --abort`, project.git(how, '--abort'));
  };

  test('a compaction sends the earlier goal, which is still true after an abort', async () => {
    const project = await diverge([reword('barn')], [reword('house')], FILES);
    const agent = await startAgent(TASKS, { project });
    expect(project.tryGit(how, 'side')).toBe(false);
    await agent.shell(`git ${how} side`);
    expect(goalsIn(await agent.hook('SessionStart'))).toEqual(['A barn']);
    expect(await abort(agent)).toBe(`${READ_INTENT}\n${BY_GIT}`);
  });

  test('a new conversation gets no goal, and then the true one after an abort', async () => {
    const project = await diverge([reword('barn')], [reword('house')], FILES);
    expect(project.tryGit(how, 'side')).toBe(false);
    const agent = await startAgent(TASKS, { project });
    expect(goalsIn(await agent.hook('SessionStart'))).toBeNull();
    expect(await abort(agent)).toBe(`${READ_INTENT}\n${BY_GIT}\nThe goal in INTENT.md is now:\n  A barn.`);
  });
});
