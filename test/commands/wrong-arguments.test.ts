// Arguments that an agent guesses, and ids of tasks that have been archived.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const twoTasks = (signalTask) => open(board(block('P1-A1', 'One'), block('P1-A2', 'Two')), signalTask);

describe('guessed arguments', () => {
  const TASKS = board(block('P1-A1', 'One'));

  test("switch takes a project's number, unless a project has that very name", async () => {
    const project = open(`${TASKS}\n## P2: web\n\n## P3: p2\n`);
    expect(await project.token('switch', 'P2')).toBe('@@OK:SWITCH:p2@@');
    expect(await project.token('switch', 'p1')).toBe('@@OK:SWITCH:app@@');
    expect(project.read().match(/^## /gm)).toHaveLength(3);
  });

  test.each([
    [['add', 'Fix step', '-p', '1'], 'Fix step -p 1'],
    [['add', 'one thing', 'another'], 'one thing another'],
    [['complete', 'P1-A1', '-m', 'went well'], '-m went well'],
    [['note', 'P1-A1', 'try', 'ls', '-h'], 'try ls -h'],
    [['ask', 'P1-A1', '-q', 'why'], '-q why'],
  ])('%j is joined, and a line shows it', async (args, stored) => {
    const project = open(TASKS);
    expect((await project.run(args)).lines).toContainEqual(
      expect.stringMatching(`^Joined \\d arguments into: ${stored}$`),
    );
    expect(project.read()).toContain(stored);
  });

  test('-h is help, except after --', async () => {
    const project = open(TASKS);
    for (const args of [['-h'], ['add', '-h'], ['complete', 'P1-A1', '-h'], ['init', '-h']]) {
      expect([await project.token(...args), project.read()]).toEqual(['@@OK:HELP@@', TASKS]);
    }
    expect(await project.token('add', '--', '-h')).toBe('@@OK:ADDED:P1-A2@@');
  });

  test.each(['signal-task', 'signal_task', 'signaltask', 'SignalTask'])('settings under %j are CONFIG', async (key) => {
    const project = new Project({ 'active.md': TASKS, 'package.json': { [key]: { verify: 'exit 1' } } });
    expect((await project.refuses(['complete', 'P1-A1'], 'CONFIG')).text).toContain('"signalTask"');
  });
});

test('an id is neither a title nor the name of a new project', async () => {
  const project = twoTasks();
  for (const command of ['add', 'switch'])
    expect((await project.refuses([command, 'p1-a2'], 'USAGE')).text).toContain('`list P1-A2`');
  await project.refuses(['add', '-'], 'USAGE', { input: 'Three\nP1-A2\n' });
  expect(await project.token('add', 'P1-A2 again')).toBe('@@OK:ADDED:P1-A3@@');
  expect(await project.change(/$/, '\n## P2: P1-A2\n').token('switch', 'P1-A2')).toBe('@@OK:SWITCH:P1-A2@@');
});

test('an archived id is NOT_FOUND, and said to be in archive.md', async () => {
  const project = open(board(block('P1-A1', 'One', { status: 'done' })), { verify: 'exit 0' });
  await project.run(['archive']);
  for (const args of [
    ['list', 'P1-A1'],
    ['note', 'P1-A1', 'x'],
    ['ask', 'P1-A1', 'x'],
    ['complete', 'P1-A1'],
  ]) {
    expect((await project.refuses(args, 'NOT_FOUND:P1-A1')).lines[0]).toBe('P1-A1 is in archive.md, at line 5: One');
  }
  expect((await project.refuses(['list', 'P1-A9'], 'NOT_FOUND:P1-A9')).text).not.toContain('archive');
});

test('list shows the block of an archived task, under NOT_FOUND', async () => {
  const project = twoTasks();
  await project.run(['complete', 'P1-A1', 'shipped']);
  await project.run(['archive']);
  const { text } = await project.refuses(['list', 'P1-A1'], 'NOT_FOUND:P1-A1');
  expect(text).toContain(project.read('archive.md').split('\n\n').at(-1));
});
