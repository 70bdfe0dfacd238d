// A merge keeps typed text with its task or its heading.

import { expect, test } from 'vitest';
import { bothWays, change, diverge, merged } from '../support/branches';
import { block, board } from '../support/history.mjs';

const [A, B, C] = ['a', 'b', 'c'].map((title, i) => block(`P1-A${i + 1}`, title));
const file = (...parts) => ({ 'active.md': board(...parts).replace(/P1-A\d+ -->/, 'P1-A4 -->') });
const append = (text) => change(/$/, `\n${text}\n`);
/** The titles and the typed lines, from the project's counter on. */
const brief = (project, name) =>
  project
    .read(name)
    .replace(/[\s\S]*(next: P1-A\d+ -->|# Archive\n\n.*)/, '')
    .split('\n')
    .filter((line) => line && !/^ {2}- (Status|Note|Dates):/.test(line))
    .map((line) => line.replace(/^- P1-A\d+: /, ''))
    .join(' / ');

test('two new tasks with the same text each keep it', async () => {
  const [ours, theirs] = ['x', 'y'].map((title) => [['add', title], append('Ask first.')]);
  expect(brief(await merged(ours, theirs, file(A)))).toBe('a / x / Ask first. / y / Ask first.');
});

const TYPE_BELOW_B = change('as P1-A2\n', '$&\nKeep 2019.\n');

test('text that is typed below a task keeps it from being deleted', async () => {
  for (const sides of bothWays([change(`${B}\n`, '')], [TYPE_BELOW_B]))
    expect(brief(await merged(...sides, file(A, B, C)))).toBe('a / b / Keep 2019. / c');
});

test('text that is typed below a task follows it into the archive', async () => {
  for (const sides of bothWays([['complete', 'P1-A2'], ['archive']], [TYPE_BELOW_B])) {
    const project = await merged(...sides, file(A, B, C));
    expect([brief(project), brief(project, 'archive.md')]).toEqual(['a / c', 'b / Keep 2019.']);
  }
});

test('an edit of the text follows a task that is moved', async () => {
  for (const sides of bothWays([['add', '--top', 'c']], [change('12 months', '24 months')]))
    expect(brief(await merged(...sides, file(A, B, C, 'Keep 12 months.\n')))).toBe('c / Keep 24 months. / a / b');
});

test("one side's step stays in the block, above the other's text", async () => {
  for (const sides of bothWays([change('as P1-A2\n', '$&  - [ ] a step\n')], [TYPE_BELOW_B]))
    expect(brief(await merged(...sides, file(A, B)))).toBe('a / b /   - [ ] a step / Keep 2019.');
});

const TYPE_AT_TOP = change('- P1-A1', 'Never push.\n\n$&');

test("a heading's new text stays above a task that the other side puts first", async () => {
  for (const sides of bothWays([['add', '--top', 'x']], [TYPE_AT_TOP, ['add', 'y']]))
    expect(brief(await merged(...sides, file(A)))).toBe('Never push. / x / a / y');
});

test("merge gives a heading's text back where git, with no conflict, has put it below a task", async () => {
  for (const sides of bothWays([['add', '--top', 'x']], [TYPE_AT_TOP])) {
    const project = await diverge(...sides, file(A));
    project.git('merge', 'side');
    expect(brief(project)).toBe('x / Never push. / a');
    expect((await project.run(['merge'])).text).toContain('Git gave some typed text to the wrong task');
    expect(brief(project)).toBe('Never push. / x / a');
    expect((await project.run(['merge'])).text).toBe('There is no conflict and no duplicate id.');
  }
});

test('merge leaves the text where a person has edited the file since git merged it', async () => {
  const project = await diverge([['add', '--top', 'x']], [TYPE_AT_TOP], file(A));
  project.git('merge', 'side');
  await project.change('Never push.', 'Never push x.').run(['merge']);
  expect(brief(project)).toBe('x / Never push x. / a');
});

test('an underlined heading keeps its text from a task that is added above it', async () => {
  const ours = [['add', 'x'], change('Notes\n', 'Risks\n-----\n\n- rain\n\nNotes\n')];
  const theirs = [['add', 'y'], change('Notes\n', 'Ideas\n-----\n\n- paint\n\nNotes\n'), append('- more')];
  expect(brief(await merged(ours, theirs, file(A, 'Notes\n-----\n')))).toBe(
    'a / x / y / Risks / ----- / - rain / Ideas / ----- / - paint / Notes / ----- / - more',
  );
});

test.each([
  ['### One', '### Two'],
  ['---', '---'],
])('the new headings %j and %j each keep their text and their tasks', async (one, other) => {
  const [ours, theirs] = [append(`${one}\n\nAsk first.\n\n- [ ] x`), append(`${other}\n\nAsk first.\n\n- [ ] y`)];
  expect(brief(await merged([ours], [theirs], file(A)))).toBe(
    `a / ${one} / Ask first. / x / ${other} / Ask first. / y`,
  );
});

test('a deleted heading comes back with its text, for a task that the other side adds under it', async () => {
  const files = file('### Staging\n', A, '### Production\n\nAsk first.\n', B);
  for (const sides of bothWays([change(/\n### Production[\s\S]*/, '')], [append('- [ ] x'), ['list']]))
    expect(brief(await merged(...sides, files))).toBe('### Staging / a / ### Production / Ask first. / x');
});

test('a deleted heading comes back for text that the other side types under it, but not for a task', async () => {
  const [files, flatten] = [file(A, '### Later\n', B), change('### Later\n\n', '')];
  for (const sides of bothWays([flatten], [change('### Later\n', '$&\nAsk first.\n')]))
    expect(brief(await merged(...sides, files))).toBe('a / ### Later / Ask first. / b');
  for (const sides of bothWays([flatten], [['add', '--top', 'a2'], change('- P1-A2', '- [ ] x\n\n$&')]))
    expect(brief(await merged(...sides, files))).toBe('a2 / a / x / b');
});

test('a label stays one where each side archives one of its tasks', async () => {
  const [ours, theirs] = ['P1-A2', 'P1-A3'].map((id) => [['complete', id], ['archive']]);
  expect(brief(await merged(ours, theirs, file(A, 'Later:\n', B, C)))).toBe('a / Later: / <!-- label -->');
});

test('link definitions stay last, and out of the task whose text they part', async () => {
  const files = file(A, B, 'See [w].\n\n[w]: https://example.com\n\nAsk first.\n\n[z]: /z\n');
  const project = await merged(
    [
      ['add', 'x'],
      ['note', 'P1-A2', 'n'],
    ],
    [
      ['add', '--top', 'b'],
      ['add', 'y'],
    ],
    files,
  );
  expect(brief(project)).toMatch(/^b \/ See \[w\]\. \/ Ask first\. \/ a \/ .*x.* \/ \[z\]: \/z$/);
  expect(brief(project).match(/\[\w\]:/g)).toEqual(['[w]:', '[z]:']);
});

test('a task that both append stays above the link definitions at the end', async () => {
  expect(brief(await merged([['add', 'x']], [['add', 'y']], file(A, '[w]: /w\n')))).toBe('a / x / y / [w]: /w');
});

test('a line in a fence is not taken for the break that it looks like', async () => {
  const fence = change('- P1-A1', '```\n---\n```\n\n$&');
  const project = await merged([fence, ['add', 'x']], [['add', 'y']], file(A, '---\n', B));
  expect(brief(project)).toBe('``` / --- / ``` / a / --- / b / x / y');
});

test('a new heading gets no task that was above it, however the other side reorders', async () => {
  const heading = [change('- P1-A3', '### Later\n\n$&'), ['note', 'P1-A2', 'n']];
  for (const sides of bothWays(
    [
      ['add', '--top', 'b'],
      ['note', 'P1-A2', 'm'],
    ],
    heading,
  ))
    expect(brief(await merged(...sides, file(A, B, C)))).toBe('b / a / ### Later / c');
});

test('two new comments in one place both stay whole, and out of the tasks', async () => {
  const [ours, theirs] = ['x', 'y'].map((word) => [append(`<!--\n- [ ] ${word}\n-->`), ['add', word]]);
  const project = await merged(ours, theirs, file(A));
  expect(brief(project).match(/<!--.*?-->/g)).toEqual(['<!-- / - [ ] x / -->', '<!-- / - [ ] y / -->']);
  expect((await project.tasks()).map(({ title }) => title)).toEqual(['a', 'x', 'y']);
});

test('the heading that add has written on both sides is there once', async () => {
  const project = await merged([['add', 'x']], [['add', 'y']], file(A, '### Someday\n\nNot yet.\n', B));
  expect(brief(project)).toBe('a / ### Someday / Not yet. / b / ### Added / x / y');
});

const FIX_PATTERN = change('a|b', 'a\\|b');

test('a backslash that is typed in a title wins over the work of a formatter', async () => {
  for (const sides of bothWays([FIX_PATTERN], [change('*now*', '_now_')]))
    expect(brief(await merged(...sides, file(block('P1-A1', 'Run `grep a|b` *now*'))))).toContain('`grep a\\|b`');
});

test.each([
  ['a backslash before a pipe', 'Run `grep a|b`.\n', FIX_PATTERN, 'Run `grep a\\|b`.'],
  ['an indent', '```\nif x:\n  y\nz\n```\n', change('\nz', '\n  z'), '``` / if x: /   y /   z / ```'],
])('%s that is typed in code keeps its task from being deleted', async (_, text, edit, result) => {
  for (const sides of bothWays([change(`${B}\n${text}\n`, '')], [edit]))
    expect(brief(await merged(...sides, file(A, B, text, C)))).toBe(`a / b / ${result} / c`);
});
