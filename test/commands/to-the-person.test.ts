// What the agent did reaches the person.

import { expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (signalTask) =>
  new Project({ 'active.md': board(block('P1-A1', 'One'), block('P1-A2', 'Two')), 'package.json': { signalTask } });

test('after five failures of verify, the agent is to set its work aside, and handoff shows what it tried', async () => {
  const project = open({ verify: 'exit 1' });
  for (const round of [1, 2, 3, 4]) {
    await project.run(['complete', 'P1-A1']);
    await project.run(['note', 'P1-A1', `try ${round}`]);
  }
  expect((await project.run(['complete', 'P1-A1'])).text).toMatch(/set its failing work aside.*\nNext: P1-A2/);
  expect((await project.run(['handoff'])).text).toContain(
    '- P1-A1: One\n  try 1\n  try 2\n  try 3\n  try 4\n  ASK(decide): verify failed 5 times',
  );
});

test('handoff shows a result that a later note follows', async () => {
  const project = open();
  await project.run(['complete', 'P1-A1', 'shipped in abc123']);
  await project.run(['note', 'P1-A1', 'see the log']);
  expect((await project.run(['handoff'])).text).toContain('- P1-A1: One\n  shipped in abc123\n  see the log\n');
});

test('list shows the block of an archived task, under NOT_FOUND', async () => {
  const project = open();
  await project.run(['complete', 'P1-A1', 'shipped']);
  await project.run(['archive']);
  const { text } = await project.refuses(['list', 'P1-A1'], 'NOT_FOUND:P1-A1');
  expect(text).toContain(project.read('archive.md').split('\n\n').at(-1));
});

test('an id is neither a title nor the name of a new project', async () => {
  const project = open();
  for (const command of ['add', 'switch'])
    expect((await project.refuses([command, 'p1-a2'], 'USAGE')).text).toContain('`list P1-A2`');
  await project.refuses(['add', '-'], 'USAGE', { input: 'Three\nP1-A2\n' });
  expect(await project.token('add', 'P1-A2 again')).toBe('@@OK:ADDED:P1-A3@@');
  expect(await project.change(/$/, '\n## P2: P1-A2\n').token('switch', 'P1-A2')).toBe('@@OK:SWITCH:P1-A2@@');
});

test('handoff names every task that its Status holds back, with the reason and what was tried', async () => {
  const project = open().change('TODO', 'blocked on legal').change('TODO', 'blocked (no key)');
  await project.run(['note', 'P1-A2', 'asked Sam']);
  expect((await project.run(['handoff'])).text).toContain(
    'Held by their Status:\n- P1-A1 [blocked on legal] One\n- P1-A2 [blocked (no key)] Two\n  asked Sam\nNext: nothing.',
  );
});

test("handoff shows a finished task's text beside its result, also from the archive", async () => {
  const project = open().change('as P1-A1\n', '$&\nCSV, not JSON\n');
  await project.run(['complete', 'P1-A1', 'exports JSON']);
  for (const _ of ['active.md', 'archive.md']) {
    expect((await project.run(['handoff'])).text).toContain(
      '- P1-A1: One\n  Its text:\n    CSV, not JSON\n  exports JSON\n',
    );
    await project.run(['archive']);
  }
});

test('handoff gives a few of 60 ticked boxes and a count, after the tasks that had an id', async () => {
  const project = open()
    .change('- P1-A1', `${'- [x] Old chore\n'.repeat(60)}\n$&`)
    .change('TODO', 'cancelled');
  expect((await project.run(['handoff'])).lines.slice(1, 8)).toEqual([
    'Marked done or cancelled by hand, at an unknown time:',
    '- P1-A1 [CANCELLED] One',
    ...Array(4).fill('- (no id) [COMPLETED] Old chore'),
    '… and 56 more of these',
  ]);
});
