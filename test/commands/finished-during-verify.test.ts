// A person finishes or cancels a task while `verify` is running for it.

import { expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { before, POSIX, Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });

test.runIf(POSIX).each([
  ['done', 'completed', 'set its Status to TODO'],
  ['cancelled', 'cancelled', 'Stop work on it'],
])('a task set to %s while a failing verify runs gets no round', async (status, state, cure) => {
  const text = board(block('P1-A1', 'One'));
  const project = open(text, { verify: 'cp edited active.md; exit 1' }).write({ edited: text.replace('TODO', status) });
  const { token, lines } = await project.run(['complete', 'P1-A1']);
  expect([token, lines[0]]).toEqual([
    '@@ERR:VERIFY:P1-A1:0/5@@',
    expect.stringContaining(`but P1-A1 is marked ${state}`),
  ]);
  expect(lines[1]).toContain(cure);
  expect(project.read()).toBe(project.read('edited'));
});

test('no round is noted on a task that is finished by hand just as verify fails', async () => {
  const project = open(board(block('P1-A1', 'One')), { verify: 'exit 1' });
  const env = before(
    'mkdirSync',
    "fs.writeFileSync('active.md', fs.readFileSync('active.md', 'utf8').replace('TODO', 'done'));",
  );
  expect((await project.run(['complete', 'P1-A1'], { env })).token).toBe('@@ERR:VERIFY:P1-A1:0/5@@');
  expect(project.read()).not.toContain('VERIFY');
});
