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

  test('that is open and has a remark is shown as typed, and complete keeps all its words', async () => {
    const typed = 'pending, running or failed';
    const project = open(`- [ ] Add a runs table\n  - status: ${typed}\n`);
    for (const command of ['list', 'handoff']) expect(await shown(project, command)).toContain(`  Status: ${typed}`);
    expect(await shown(project, 'list', 'all')).toContain(`  P1-A1 [${typed}] Add a runs table`);
    expect((await project.tasks())[0].status).toBe('TODO');
    await project.run(['complete', 'P1-A1']);
    expect(project.read()).toContain('  - status: COMPLETED (was pending) - running or failed\n');
  });

  test.each([
    ['on hold, waiting for legal', 'COMPLETED (was on hold, waiting for legal)'],
    ['blocked: legal', 'COMPLETED (was blocked: legal)'],
    ['blocked by legal (see mail)', 'COMPLETED (was blocked by legal) (see mail)'],
    ['等待法务', 'COMPLETED (was 等待法务)'],
    ['blocked - legal', 'COMPLETED - legal'],
    ['⛔ Blocked', 'COMPLETED'],
    ['in progress', 'COMPLETED'],
    ['in progress (half done)', 'COMPLETED (was in progress) (half done)'],
    ['todo, doing or done', 'COMPLETED (was todo) - doing or done'],
    ['TODO (gently)', 'COMPLETED (gently)'],
    ['**TODO**, but gently', 'COMPLETED - but gently'],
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

describe('a finished Status with more words, below an empty box', () => {
  const plan = (status) => `- [ ] Add a jobs table\n  - status: ${status}\n`;
  const WARNING =
    /^Warning: line \d+: a finished Status below an empty box; tick the box or, .* in backticks\. It is: - st/;
  const warnings = async (project, ...args) => (await shown(project, ...args)).filter((line) => /^Warn/.test(line));

  test.each(['done, failed or queued', 'cancelled: set by the user', 'closed (or open)', 'done - the default'])(
    'such as %j finishes nothing, and has its warning for as long as it stays',
    async (status) => {
      const project = open(plan(status));
      expect([await project.token('list'), await project.token('archive')]).toEqual([
        '@@OK:LIST:WAITING@@',
        '@@OK:ARCHIVED:0@@',
      ]);
      expect(await warnings(project, 'list')).toEqual([expect.stringMatching(WARNING)]);
      await project.run(['add', 'Other work']);
      for (const command of ['list', 'handoff', 'check']) {
        expect(await warnings(project, command)).toContainEqual(expect.stringMatching(WARNING));
      }
      expect(project.read()).toContain(plan(status));
    },
  );

  test.each([
    ['[ ]', '[x]', '@@OK:LIST:EMPTY@@'],
    ['status', '`status`', '@@OK:LIST:NEXT:P1-A1@@'],
  ])('is cured by changing %j to %j', async (from, to, token) => {
    const project = open(plan('done, failed or queued')).change(from, to);
    expect([await project.token('list'), await warnings(project, 'list')]).toEqual([token, []]);
  });

  test.each([
    ['an id', plan('done, see the log').replace('Add', 'P1-A1: Add')],
    ['no box', plan('done, see the log').replace('[ ] ', '')],
    ['no more words', plan('done')],
    ['a struck-through title', plan('cancelled, too dear').replace('Add a jobs table', '~~$&~~')],
  ])('still finishes a task with %s', async (_, text) => {
    expect(await open(text).token('archive')).toBe('@@OK:ARCHIVED:1@@');
  });

  test('completes a task with a struck-through title, which alone would only cancel it', async () => {
    const project = open(plan('done, see the log').replace('Add a jobs table', '~~$&~~'));
    expect((await project.tasks())[0].status).toBe('COMPLETED');
  });

  test('stays in archive.md where an earlier release has put it', async () => {
    const project = open(board(block('P1-A1', 'One')));
    const before = project.write({ 'archive.md': `## 2026-12-01\n\n${plan('done, see the log')}` }).snapshot();
    expect([await project.token('merge'), await warnings(project, 'list')]).toEqual(['@@OK:MERGED@@', []]);
    expect(project.snapshot()).toEqual(before);
  });
});
