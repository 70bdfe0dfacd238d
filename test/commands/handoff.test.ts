// What `handoff` tells a person about the work.

import { expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const twoTasks = (signalTask) => open(board(block('P1-A1', 'One'), block('P1-A2', 'Two')), signalTask);

test('after five failures of verify, the agent is to set its work aside, and handoff shows what it tried', async () => {
  const project = twoTasks({ verify: 'exit 1' });
  for (const round of [1, 2, 3, 4]) {
    await project.run(['complete', 'P1-A1']);
    await project.run(['note', 'P1-A1', `try ${round}`]);
  }
  expect((await project.run(['complete', 'P1-A1'])).text).toMatch(
    /Its failing work may make verify fail.*\nNext: P1-A2/,
  );
  expect((await project.run(['handoff'])).text).toContain(
    '- P1-A1: One\n  try 1\n  try 2\n  try 3\n  try 4\n  ASK(decide): verify failed 5 times',
  );
});

test('handoff shows a result that a later note follows', async () => {
  const project = twoTasks();
  await project.run(['complete', 'P1-A1', 'shipped in abc123']);
  await project.run(['note', 'P1-A1', 'see the log']);
  expect((await project.run(['handoff'])).text).toContain('- P1-A1: One\n  shipped in abc123\n  see the log\n');
});

test('handoff names every task that its Status holds back, with the reason and what was tried', async () => {
  const project = twoTasks().change('TODO', 'blocked on legal').change('TODO', 'blocked (no key)');
  await project.run(['note', 'P1-A2', 'asked Sam']);
  expect((await project.run(['handoff'])).text).toContain(
    'Held by their Status:\n- P1-A1 [blocked on legal] One\n- P1-A2 [blocked (no key)] Two\n  asked Sam\nNext: nothing.',
  );
});

test("handoff shows a finished task's text beside its result, also from the archive", async () => {
  const project = twoTasks().change('as P1-A1\n', '$&\nCSV, not JSON\n');
  await project.run(['complete', 'P1-A1', 'exports JSON']);
  for (const _ of ['active.md', 'archive.md']) {
    expect((await project.run(['handoff'])).text).toContain(
      '- P1-A1: One\n  Its text:\n    CSV, not JSON\n  exports JSON\n',
    );
    await project.run(['archive']);
  }
});

test('handoff gives a few of 60 ticked boxes and a count, after the tasks that had an id', async () => {
  const project = twoTasks()
    .change('- P1-A1', `${'- [x] Old chore\n'.repeat(60)}\n$&`)
    .change('TODO', 'cancelled');
  expect((await project.run(['handoff'])).lines.slice(1, 8)).toEqual([
    'Marked done or cancelled by hand, at an unknown time:',
    '- P1-A1 [CANCELLED] One',
    ...Array(4).fill('- (no id) [COMPLETED] Old chore'),
    '… and 56 more of these',
  ]);
});

test('handoff lists what was finished or dropped by hand, and then by the day of its archiving', async () => {
  const reopened = block('P1-A4', 'Again', { status: 'done' }).replace(/\n$/, ', completed 2026-01-01T00:00:00Z\n');
  const project = open(
    board(
      block('P1-A1', 'One'),
      block('P1-A2', 'Two', { status: 'COMPLETED' }),
      block('P1-A3', 'Three', { status: 'cancelled', note: 'too hard' }),
      reopened,
    ),
  );
  await project.run(['complete', 'P1-A1']);
  expect((await project.run(['handoff'])).lines.slice(1, 8)).toEqual([
    '- P1-A1: One',
    expect.stringContaining('by hand'),
    '- P1-A2 [COMPLETED] Two',
    '- P1-A3 [CANCELLED] Three',
    '  too hard',
    '- P1-A4 [COMPLETED] Again',
    'To decide: nothing.',
  ]);
  await project.run(['archive']);
  const at = async (time) => (await project.run(['handoff'], { env: { TASK_NOW: time } })).text;
  expect(await at('2026-12-02T23:00Z')).toContain('- P1-A3 [CANCELLED] Three (archived 2026-12-01)\n  too hard\n');
  expect(await at('2026-12-03T00:00Z')).not.toContain('by hand');
});

test('handoff and age count a task that was typed by hand and has no id yet', async () => {
  const project = open(`${board()}\n## P2: docs\n\n- [ ] Typed\n`);
  expect((await project.run(['handoff'])).text).toContain('Next:\n- (no id): Typed (docs)');
  expect((await project.run(['age'])).text).toContain('Work is ready in docs (1 ready)');
});

test('a task that was reopened and then finished by hand is in the handoff once', async () => {
  const project = open(board(block('P1-A1', 'One')));
  await project.run(['complete', 'P1-A1']);
  expect((await project.change('COMPLETED', 'done').run(['handoff', '1'])).text).toMatch(
    /^Done in the last 1 hour: nothing.\nMarked done or cancelled by hand.*\n- P1-A1/,
  );
});

test('handoff names a task once that a crash left in both files', async () => {
  const project = open(board(block('P1-A1', 'One')));
  await project.run(['complete', 'P1-A1']);
  const completed = project.read();
  await project.run(['archive']);
  const { lines } = await project.write({ 'active.md': completed }).run(['handoff']);
  expect(lines.filter((line) => line === '- P1-A1: One').length).toBe(1);
});
