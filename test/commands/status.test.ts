// A Status that a person has typed: held, cancelled, or with a remark.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const shown = async (project, ...args) => (await project.run(args)).lines;

describe('a Status', () => {
  test('that held the task is named by complete', async () => {
    const project = open(board(block('P1-A1', 'One', { status: 'on hold' })));
    expect((await project.run(['complete', 'P1-A1'])).text).toContain(
      'P1-A1 was held as "on hold" before you completed it',
    );
  });

  test.each(['on hold', 'after P1-A2'])(
    'of %j has its row, and a warning only once no other work is ready',
    async (status) => {
      const project = open(board(block('P1-A1', 'One', { status }), block('P1-A2', 'Two')));
      for (const command of ['list', 'handoff']) {
        const { text } = await project.run([command]);
        expect([text.includes(`P1-A1 [${status}] One`), text.includes('Warning')]).toEqual([true, false]);
      }
      expect((await project.run(['complete', 'P1-A2'])).text).toContain(
        `Warning: line 12: this task is held until a person changes its Status, "${status}". It is:`,
      );
    },
  );

  test('that has a remark shows it in every view of its task', async () => {
    const [held, done] = ['TODO (not before the audit)', 'done (tests still fail)'];
    const tasks = [
      block('P1-A1', 'One'),
      block('P1-A2', 'Two', { status: held }),
      block('P1-A3', 'Three', { status: done }),
    ];
    const project = open(board(...tasks));
    for (const args of [['list'], ['complete', 'P1-A1'], ['handoff']])
      expect(await shown(project, ...args)).toContain(`  Status: ${held}`);
    expect(await shown(project, 'list', 'all')).toContain(`  P1-A2 [${held}] Two`);
    for (const args of [['list', 'all'], ['handoff']])
      expect((await project.run(args)).text).toContain('P1-A3 [COMPLETED (tests still fail)] Three');
  });

  test.each([
    ['on hold, waiting for legal', 'COMPLETED (was on hold, waiting for legal)'],
    ['blocked: legal', 'COMPLETED (was blocked: legal)'],
    ['blocked by legal (see mail)', 'COMPLETED (was blocked by legal) (see mail)'],
    ['等待法务', 'COMPLETED (was 等待法务)'],
    ['blocked - legal', 'COMPLETED - legal'],
    ['⛔ Blocked', 'COMPLETED'],
    ['in progress', 'COMPLETED'],
    ['cancelled, too dear (see mail)', 'COMPLETED (was cancelled) - too dear (see mail)'],
    ["won't do - too costly", 'COMPLETED (was cancelled) - too costly'],
  ])('of %j is completed as %j', async (status, completed) => {
    const project = open(board(block('P1-A1', 'One', { status })));
    await project.run(['complete', 'P1-A1']);
    expect(project.read()).toContain(`  - Status: ${completed}\n`);
  });
});

test.each([block('P1-A1', 'One', { status: 'cancelled' }), block('P1-A1', '~~One~~')])(
  'note and complete say that %j was cancelled, and handoff shows it',
  async (task) => {
    const project = open(board(task));
    for (const [command, token] of [
      ['note', 'NOTED'],
      ['complete', 'COMPLETE'],
    ]) {
      expect(await project.run([command, 'P1-A1', command])).toMatchObject({
        token: `@@OK:${token}:P1-A1@@`,
        text: expect.stringContaining('P1-A1 was cancelled'),
      });
    }
    await project.run(['archive']);
    expect((await project.run(['handoff'])).text).toContain('- P1-A1: One\n  Status: COMPLETED (was cancelled)\n');
  },
);

describe('a label in backticks is text', () => {
  test.each([
    '- `status`: done, failed or queued',
    '- `status: done`',
    '- **`Status`**: cancelled',
    '- `note`: free text',
    '- `dates` - a list',
  ])('as in %j, below a checkbox or a whole block', async (line) => {
    for (const task of ['- [ ] Add a jobs table\n', block('P1-A1', 'Add a jobs table')]) {
      const project = open(`${task}  ${line}\n`);
      expect((await shown(project, 'list')).slice(1, 3)).toEqual(['Next: P1-A1: Add a jobs table', `  ${line}`]);
      expect(await project.token('archive')).toBe('@@OK:ARCHIVED:0@@');
    }
  });

  test('which cures a second Status line', async () => {
    const project = open(`${block('P1-A1', 'Add a jobs table')}  - status: done, failed or queued\n`);
    expect((await project.refuses(['list'], 'FILE:5')).text).toContain('put its label in backticks');
    expect(await project.change('status', '`status`').token('list')).toBe('@@OK:LIST:NEXT:P1-A1@@');
  });
});
