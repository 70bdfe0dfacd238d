// One side finishes a task, while the other types in it.

import { describe, expect, test } from 'vitest';
import { bothWays, change, conflicted, diverge } from '../support/branches';
import { block, board } from '../support/history.mjs';

const [A, B] = ['a', 'b'].map((title, i) => block(`P1-A${i + 1}`, title));
const TYPE_BELOW = change('as P1-A1\n', '$&\nKeep 2019.\n');
const FINISH = [['complete', 'P1-A1'], ['archive']];

describe('where git sees no conflict, text that was typed below the first task', () => {
  async function mergedCleanly(sides, ...tasks) {
    const project = await diverge(...sides, { 'active.md': board(...tasks) });
    project.git('merge', 'side');
    expect((await project.run(['merge'])).text).toContain('Git gave some typed text to the wrong task');
    const files = project.snapshot();
    await project.run(['merge']);
    expect(project.snapshot()).toEqual(files);
    return project;
  }

  test('follows it into the archive, and is in no other place', async () => {
    for (const sides of bothWays([...FINISH, ['add', 'x']], [TYPE_BELOW])) {
      const project = await mergedCleanly(sides, A, B);
      expect([project.read().includes('2019'), project.read('archive.md').match(/2019/g)]).toEqual([false, ['2019']]);
    }
  });

  test('keeps it from being deleted', async () => {
    for (const sides of bothWays([change(A, '')], [TYPE_BELOW])) {
      const project = await mergedCleanly(sides, A, B);
      expect(project.read()).toContain(`${A}\nKeep 2019.\n`);
    }
  });
});

test('a note that a person has deleted from archive.md, and committed, stays deleted', async () => {
  for (const sides of bothWays(FINISH, [['note', 'P1-A1', 'mind the cache']])) {
    const project = await conflicted(...sides);
    await project.run(['merge']);
    const files = project.change(' mind the cache', '', 'archive.md').commit().snapshot();
    expect((await project.run(['merge'])).text).toBe('There is no conflict and no duplicate id.');
    expect(project.snapshot()).toEqual(files);
  }
});

describe('merge quotes what the work never saw', () => {
  const WORDS = 'must support fractions';
  const COMPLETE = ['complete', 'P1-A1', 'whole numbers work'];
  const SAID = 'P1-A1 was completed on one side, without these words from the other:';
  async function linesAfterMerging(sides) {
    const project = await diverge(...sides, { 'active.md': board(A, B) });
    project.tryGit('merge', 'side');
    const { token, lines } = await project.run(['merge']);
    expect(token).toBe('@@OK:MERGED@@');
    return lines.slice(lines.includes(SAID) ? lines.indexOf(SAID) : lines.length).slice(0, 3);
  }

  test.each([
    ['Note:', `$& ${WORDS}`, WORDS],
    ['as P1-A1\n', `$&\n${WORDS}\n`, WORDS],
    ['as P1-A1\n', `$&  - [ ] ${WORDS}\n`, `- [ ] ${WORDS}`],
    ['P1-A1: a', `$& ${WORDS}`, `a ${WORDS}`],
    ['TODO', `TODO (${WORDS})`, `(${WORDS})`],
    ...['on hold', 'on hold - design not final', 'blocked', 'blocked (see mail)', 'pending, or running'].map(
      (status) => ['TODO', status, status],
    ),
    ['- P1-A1', '- [~] P1-A1', '[~]'],
  ])('where %j became %j', async (from, to, quote) => {
    for (const sides of bothWays([COMPLETE], [change(from, to)])) {
      const cure = 'If the work does not meet them, set its Status back to TODO.';
      expect(await linesAfterMerging(sides)).toEqual([SAID, `  ${quote}`, cure]);
    }
  });

  test.each([
    ['cancelled', [change('TODO', 'cancelled')], [COMPLETE]],
    ["won't do, too dear", [change('TODO', "won't do, too dear")], [COMPLETE]],
    ['CANCELLED', [change('P1-A1: a', 'P1-A1: ~~a~~')], [COMPLETE]],
    ['dropped', [change('TODO', 'dropped'), ['archive']], [COMPLETE]],
    ['dropped', [change('TODO', 'dropped')], FINISH],
  ])('and the cancellation %j, without the advice to reopen the task (%#)', async (quote, cancel, complete) => {
    for (const sides of bothWays(complete, cancel)) {
      const cure = 'That side has cancelled it, so check whether the work must be undone.';
      expect(await linesAfterMerging(sides)).toEqual([SAID, `  ${quote}`, cure]);
    }
  });

  test('and says how to reopen an archived task', async () => {
    const [, quote, cure] = await linesAfterMerging([FINISH, [TYPE_BELOW]]);
    expect([quote, cure]).toEqual(['  Keep 2019.', expect.stringContaining('move its block from archive.md')]);
  });

  test.each([
    ['both sides have the words', [TYPE_BELOW, COMPLETE], [TYPE_BELOW]],
    ['the task was cancelled', [change('TODO', 'cancelled')], [TYPE_BELOW]],
    ['the other side only started on it', [COMPLETE], [change('TODO', 'in progress')]],
    ['the other side only counted a failure', [COMPLETE], [change('Note:', '$& VERIFY: failed 1/5')]],
  ])('but nothing where %s', async (_, ours, theirs) => {
    expect(await linesAfterMerging([ours, theirs])).toEqual([]);
  });
});

describe('a change that a formatter could have made, in a task that the other side has archived', () => {
  const FENCE = '```\nall:\n    make\n```';
  const withText = (task, text) => `${task}\n${text}\n`;
  const reportOf = (names) => `archive.md gets the other side's small changes, such as spacing or markup, in ${names}.`;
  const RESOLVED = 'Resolved. Stage it with: git add active.md';

  test.each([
    ['a `>` before its text', withText(A, '5 errors'), '5 errors', '>5 errors'],
    ['a tab in a fence', withText(A, FENCE), '    make', '\tmake'],
    ['a second space in backticks', withText(A, 'Split at `a b`.'), 'a b`', 'a  b`'],
    ['the same in its title', A.replace(': a', ': Split at `a b`'), 'a b`', 'a  b`'],
    ['the same in its Note', A.replace('Note:', '$& split at `a b`'), 'a b`', 'a  b`'],
    ['a `>` in an indented task', withText(A, '  5 errors').replace(/^(?=.)/gm, '  '), '5 errors', '>5 errors'],
  ])('reaches the archived block: %s', async (_, task, from, to) => {
    const [finishing, typing] = [FINISH, [change(from, to)]];
    for (const sides of bothWays(finishing, typing)) {
      const project = await conflicted(...sides, { 'active.md': board(task, B) });
      const archived = project.read('archive.md');
      expect((await project.run(['merge'])).lines).toEqual([reportOf('P1-A1'), `${RESOLVED} archive.md`]);
      expect([project.read('archive.md'), project.read().includes('P1-A1')]).toEqual([
        archived.replace(from, to),
        false,
      ]);
      const files = project.snapshot();
      await project.run(['merge']);
      expect(project.snapshot()).toEqual(files);
    }
  });

  test('reaches it in a rebase and in a squash too', async () => {
    for (const how of [['rebase'], ['merge', '--squash']]) {
      for (const sides of bothWays(FINISH, [change('5 errors', '>$&')])) {
        const project = await diverge(...sides, { 'active.md': board(withText(A, '5 errors'), B) });
        expect([project.tryGit(...how, 'side'), await project.token('merge')]).toEqual([false, '@@OK:MERGED@@']);
        expect(project.read('archive.md')).toContain('\n>5 errors\n');
      }
    }
  });

  test('gets one line for all such tasks', async () => {
    const files = { 'active.md': board(withText(A, '*One*'), withText(B, '*Two*')) };
    const project = await conflicted([['complete', 'P1-A2'], ...FINISH], [change(/\*/g, '_')], files);
    expect((await project.run(['merge'])).lines).toEqual([reportOf('P1-A1, P1-A2'), `${RESOLVED} archive.md`]);
  });

  test.each([
    ['deleted that line', 'Keep *all*.', '\nKeep *all*.\n', '', [/\*/g, '_']],
    ['reworded that line', 'Keep *all*.', 'Keep', 'Drop', [/\*/g, '_']],
    ['deleted that fence', FENCE, `\n${FENCE}\n`, '', ['```\n', '``` \n']],
  ])('is dropped without a conflict where the other side has %s', async (_, text, from, to, formatting) => {
    for (const sides of bothWays([change(from, to), ...FINISH], [change(...formatting)])) {
      const project = await conflicted(...sides, { 'active.md': board(withText(A, text), B) });
      const archived = project.read('archive.md');
      expect([(await project.run(['merge'])).lines, project.read('archive.md')]).toEqual([[RESOLVED], archived]);
    }
  });
});
