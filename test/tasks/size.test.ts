// Work that is quadratic in these sizes would take hours, so finishing at all is the test. The benchmark has the times.
// The largest files go through the built program, which is several times faster than the source under vitest.

import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { block, board, boardWith } from '../support/history.mjs';
import { Project, repository } from '../support/project';

test('100,000 tasks', () => {
  const project = new Project({ 'active.md': boardWith(100_000) });
  expect(project.spawn(['complete', 'P1-A99999']).token).toBe('@@OK:COMPLETE:P1-A99999@@');
  expect(project.spawn(['add', 'Ours']).token).toBe('@@OK:ADDED:P1-A100001@@');
  expect(project.spawn(['archive']).token).toBe('@@OK:ARCHIVED:1@@');
  expect(project.spawn(['list']).text).toContain('100000 ready');
});

test('a merge of 30,000 tasks', () => {
  const project = repository().commit({ 'active.md': boardWith(30_000) });
  project.git('checkout', '-qb', 'side');
  expect(project.spawn(['add', 'Theirs']).token).toBe('@@OK:ADDED:P1-A30001@@');
  project.commit().git('checkout', '-q', 'main');
  expect(project.spawn(['add', 'Ours']).token).toBe('@@OK:ADDED:P1-A30001@@');
  expect(project.commit().tryGit('merge', 'side')).toBe(false);
  expect(project.spawn(['merge']).text).toContain('P1-A30001 is now P1-A30003: Theirs');
  expect(project.spawn(['list']).text).toContain('30002 ready');
});

test('100,000 checkboxes get their ids, and are archived', () => {
  const project = new Project({ 'active.md': '- [ ] x\n'.repeat(100_000) });
  expect(project.spawn(['add', 'Last']).token).toBe('@@OK:ADDED:P1-A100001@@');
  project.change(/TODO/g, 'done');
  expect(project.spawn(['archive']).token).toBe('@@OK:ARCHIVED:100001@@');
});

test('a note that is wrapped over 500,000 lines', () => {
  const project = new Project({
    'active.md': board(block('P1-A1', 'One', { note: `a${'\n    and more'.repeat(500_000)}` })),
  });
  expect(project.spawn(['complete', 'P1-A1', 'the end']).token).toBe('@@OK:COMPLETE:P1-A1@@');
  expect(project.read()).toContain('    and more\n    and more | the end\n');
});

test.each([' *', '* ', ' ', '*', '`', '| ', '[ ] ', '<!--', '#', '- ', '~', 'sk-ant-'])(
  'lines of 400,000 × %j',
  async (unit) => {
    const run = unit.repeat(400_000 / unit.length);
    const starts = ['x', '- x', '## ', '## P2: ', 'Current project: ', '- [ ] x', '- P1-A5: x\n  - Status: '];
    const project = new Project({
      'active.md': [
        board(block('P1-A1', `x${run}x`, { note: `${run}x` })),
        ...starts.map((start) => `${start}${run}x\n`),
        /[ *]$/.test(unit) ? `${run}\n` : '',
      ].join('\n'),
    });
    expect(await project.token('complete', 'P1-A1')).toBe('@@OK:COMPLETE:P1-A1@@');
    expect((await project.run(['list'])).stdout.length).toBeLessThan(2000);
  },
);

test('past 16 MiB nothing is read, and no write takes the file there', async () => {
  const project = new Project({ 'active.md': board() });
  truncateSync(project.path('active.md'), 16 * 2 ** 20 + 1);
  for (const args of [['list'], ['add', 'x']]) expect(await project.token(...args)).toBe('@@ERR:TOO_LONG@@');
  await project.write({ 'active.md': board().padEnd(16 * 2 ** 20 - 10, 'x') }).refuses(['add', 'x'], 'TOO_LONG');
});

test('list stays under 2,000 characters whatever the file holds, and counts what it leaves out', async () => {
  const long = (text) => text.repeat(3000);
  const kinds = (i) => [
    `${block(`P1-A${i}0`, long('@'), { note: long('n | ') })}${`  ${long('e')}\n`.repeat(9)}`,
    `${block(`P1-A${i}1`, long('🚀'), { note: `ASK(urgent): ${long('q')} | ANSWER: | `.repeat(9) })}${`  ${long('a')}\n`.repeat(9)}`,
    block(`P1-A${i}2`, long('t'), { status: long('s') }),
  ];
  const twenty = Array.from({ length: 20 }, (_, i) => i + 2);
  const headings = ['###', '####', '#####', '######'].map((marks) => `${marks} ${long('h')}\n\n${long('i')}\n`);
  const intros = [`${long('p')}\n`, ...headings, `---\n\n${long('b')}\n`, `Label:\n<!-- label -->\n${long('l')}\n`];
  const text = board(
    ...intros,
    ...twenty.flatMap(kinds),
    ...twenty.map((i) => `## P${i}: ${long('p')}${i}\n\n- P${i}-A1: x\n`),
  );
  const watched = twenty.map((i) => `${'w'.repeat(200)}${i}`);
  const project = new Project({
    'active.md': `${long('top')}\n\n${text.replace('# Tasks', `$&\n${long('t')}`).replaceAll('app', long('N'))}`,
    'package.json': { signalTask: { watch: Object.fromEntries(watched.map((name) => [name, 1])) } },
  });
  project.write(Object.fromEntries(watched.map((name) => [name, ''])), 5);
  const { stdout, token } = await project.run(['list']);
  expect(stdout.length).toBeLessThan(2000);
  expect(stdout.isWellFormed()).toBe(true);
  expect(token).toBe('@@OK:LIST:NEXT:P1-A20@@');
  for (const what of ['ready', 'waiting', 'projects']) expect(stdout).toMatch(new RegExp(`and \\d+ more ${what}`));
});

test("list shows ten tasks, and the end of the next one's long note", async () => {
  const project = new Project({
    'active.md': boardWith(12)
      .replace('Note:', `Note: ${'old | '.repeat(400)}newest`)
      .replace('as P1-A1\n', 'as P1-A1\n  - [ ] a step\n'),
  });
  expect((await project.run(['list'])).text).toMatch(
    /Note: ….*newest\n {2}- \[ \] a step\n[\s\S]*P1-A10: Task number 10\n… and 2 more ready$/,
  );
});

test.each(['\n', '\r'])(
  'a million lines that end in %j are read, and 16 MB of them are refused in a small heap',
  (end) => {
    const project = new Project({ 'active.md': `# Tasks${end.repeat(1_000_000)}` });
    expect(project.spawn(['list']).token).toBe('@@OK:LIST:EMPTY@@');
    expect(project.spawn(['add', 'x']).token).toBe('@@ERR:TOO_LONG@@');
    project.write({ 'active.md': end.repeat(16_000_000) });
    const { token, text } = project.spawn(['list'], { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
    expect([token, text]).toEqual(['@@ERR:TOO_LONG@@', expect.stringContaining('1,000,000 lines')]);
  },
);
