// What a person types in a Status, Note or Dates line outlives the other side's change to that line.

import { expect, test } from 'vitest';
import { BASE, bothWays, change, conflicted, merged } from '../support/branches';
import { block } from '../support/history.mjs';

const status = (text) => change('TODO', text);
const dates = (text) => change('as P1-A1', `as P1-A1 ${text}`);
const COMPLETE = ['complete', 'P1-A1'];

test.each([
  ['a remark', status('TODO (after the audit)'), status('in progress'), /Status: .*\(after the audit\)\n/],
  ['a cancellation', status('cancelled - too costly'), COMPLETE, /Status: COMPLETED \(was cancelled\) - too costly\n/],
  ['a reason to hold', status('on hold, ask legal'), COMPLETE, /Status: COMPLETED \(was on hold, ask legal\)\n/],
  ['a second reason', status('dropped (a)'), status('cancelled (b)'), /Status: \w+ \([ab]\) \([ab]\)\n/],
  ['a remark in Dates', dates('by Friday'), COMPLETE, /as P1-A1, completed \S+ by Friday\n/],
  ['a second one', dates('by Friday'), dates('ask Sam'), /as P1-A1 (by Friday ask Sam|ask Sam by Friday)\n/],
  ['one against a deletion', dates('by Friday'), change(block('P1-A1', 'One'), ''), /as P1-A1 by Friday\n/],
])('%s is kept', async (_, one, other, expected) => {
  for (const sides of bothWays([one], [other])) expect((await merged(...sides)).read()).toMatch(expected);
});

test('a remark that one side removed does not come back', async () => {
  const files = { 'active.md': BASE.replace('TODO', 'TODO (later)') };
  for (const sides of bothWays([change('TODO (later)', 'done')], [status('wip')]))
    expect((await merged(...sides, files)).read()).not.toContain('later');
});

test.each([
  ['use prod-eu', 'use PROD-EU'],
  ['run rm -r', 'run rm -R'],
  ['run `rm -rf tmp*`', 'run `rm -rf tmp_`'],
  ['run `ls | grep tmp*`', 'run `ls | grep tmp_`'],
])("a Note's %j that is corrected to %j stays so, beside the other side's entry", async (was, now) => {
  const files = { 'active.md': BASE.replace('Note:', `Note: ${was}`) };
  for (const sides of bothWays([change(was, now)], [['note', 'P1-A1', 'tried it']])) {
    const [{ note }] = await (await merged(...sides, files)).tasks();
    expect([`${now} | tried it`, `tried it | ${now}`]).toContain(note);
  }
});

test.each([
  ['a question', ['Note:', 'Note: ASK(decide): On prod-eu? | ANSWER:'], ['note', 'P1-A1', 'ANSWER: no']],
  ['a remark', ['TODO', 'TODO (on prod-eu)'], COMPLETE],
  ['a title', ['One', '*Use* prod-eu'], change('*Use*', '_Use_')],
])('a correction of letter case in %s is kept too', async (_, typed, other) => {
  const files = { 'active.md': BASE.replace(...typed) };
  for (const sides of bothWays([change('prod-eu', 'PROD-EU')], [other]))
    expect((await merged(...sides, files)).read()).toContain('PROD-EU');
});

test('code in a title that each side has corrected in its own way is a conflict', async () => {
  const files = { 'active.md': BASE.replace('One', 'Run `rm tmp`') };
  const project = await conflicted([change('tmp', 'tmp*')], [change('tmp', 'tmp_')], files);
  expect(await project.token('merge')).toMatch(/^@@ERR:CONFLICT/);
});
