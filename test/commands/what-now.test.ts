// An agent acts on our output without looking further, so an OK must hide nothing.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { before, POSIX, Project, repository } from '../support/project';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const ROUND_FOUR = { note: 'VERIFY: failed 4/5' };
const MOVING_ON = [
  ['complete', ['complete', 'P1-A1'], undefined],
  ['ask', ['ask', 'P1-A1', 'Why?'], undefined],
  ['the fifth failure of verify', ['complete', 'P1-A1'], { verify: 'exit 1' }],
];

describe.each(MOVING_ON)('%s', (_, args, settings) => {
  const first = block('P1-A1', 'One', ROUND_FOUR);

  test('shows the next task with its note and extra lines, as list does', async () => {
    const note = 'ASK(decide): Drop it? | ANSWER: NO, keep it';
    const project = open(board(first, `${block('P1-A2', 'Drop the table', { note })}  - [ ] ask ops\n`), settings);
    const shown = [
      'Next: P1-A2: Drop the table',
      `  Note: ${note}`,
      "  The task's text, which is no answer:",
      '    - [ ] ask ops',
    ];
    expect((await project.run(args)).lines.slice(-4)).toEqual(shown);
    expect((await project.run(['list'])).lines.slice(1, 5)).toEqual(shown);
  });

  test('stays under 2,000 characters', async () => {
    const long = `${block('P1-A2', 't'.repeat(900), { note: `${'n | '.repeat(900)}newest` })}${'  - step\n'.repeat(900)}`;
    const { stdout } = await open(board(first, long), settings).run(args);
    expect([stdout.length < 2000, stdout.includes('newest')]).toEqual([true, true]);
  });

  test('names the projects with ready work, as list and age do, but not under TASK_PROJECT', async () => {
    const text = `${board(first)}\n## P2: docs\n\n${block('P2-A1', 'A')}\n${block('P2-A2', 'B')}`;
    const [free, pinned] = [open(text, settings), open(text, settings)];
    for (const command of [args, ['list'], ['age']]) {
      expect((await free.run(command)).lines).toContain("Work is ready in docs (2 ready). To take it: switch 'docs'");
      expect((await pinned.run(command, { env: { TASK_PROJECT: 'app' } })).text).not.toContain('switch');
    }
  });
});

test('with work in another project, the token and the sentence about the queue stay', async () => {
  const project = open(`${board(block('P1-A1', 'One'))}\n## P2: Sam's\n\n${block('P2-A1', 'A')}`);
  expect((await project.run(['age'])).text).not.toContain('switch');
  expect((await project.run(['complete', 'P1-A1'])).lines).toEqual([
    'No task is left to do.',
    expect.stringMatching(/switch P2$/),
  ]);
  expect(await project.token('list')).toBe('@@OK:LIST:EMPTY@@');
  expect((await project.run(['age'])).lines).toContain('The queue is empty.');
});

describe('open steps', () => {
  test('are counted by complete and archive, and warned of only once nothing else is open', async () => {
    const project = open(
      board(`${block('P1-A1', 'Shed')}  - [x] Dig\n  - [ ] Door\n    - [ ] Hinge\n`, block('P1-A2', 'Two')),
    );
    expect((await project.run(['complete', 'P1-A1'])).text).toMatch(
      /^P1-A1 has this text, with 2 open steps.*\n {2}- \[x\] Dig\n {2}- \[ \] Door\n {4}- \[ \] Hinge\nNext: P1-A2: Two$/,
    );
    expect((await project.run(['list'])).text).not.toContain('Warning');
    expect((await project.run(['complete', 'P1-A2'])).text).toMatch(
      /^No task is ready.\nWarning: lines 16-17: an open step/,
    );
    expect((await project.run(['archive'])).lines).toEqual([
      'Archived P1-A1 with its text (3 lines, with 2 open steps): - [x] Dig',
    ]);
  });

  test('under a ticked box keep the queue from being called empty, unless the task was cancelled', async () => {
    const project = open('- [x] Build shed\n  - [ ] Fit the door\n');
    expect((await project.run(['list'])).text).toMatch(/Warning: line 2: an open step.*Fit the door/);
    expect((await project.run(['age'])).text).not.toContain('The queue is empty.');
    const dropped = open(board(`${block('P1-A1', 'Shed', { status: 'cancelled' })}  - [ ] Door\n`));
    expect((await dropped.run(['age'])).text).toContain('The queue is empty.');
  });
});

test("age and list say that INTENT.md is still init's template", async () => {
  const project = repository();
  await project.run(['init']);
  const said = async () =>
    [(await project.run(['age'])).text, (await project.run(['list'])).text].map((text) => /template/.test(text));
  expect(await said()).toEqual([true, true]);
  project.change(/\n/g, '\r\n', 'INTENT.md');
  expect(await said()).toEqual([true, true]);
  project.change('What this work is for', 'A shed', 'INTENT.md');
  expect(await said()).toEqual([false, false]);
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

test('list and the start hook say so when they give typed tasks their ids', async () => {
  const saved = 'Saved active.md, to give ids to 2 tasks typed by hand.';
  const project = open('- [ ] One\n- [ ] Two\n');
  expect((await project.run(['list'])).lines).toContain(saved);
  expect((await project.run(['list'])).text).not.toContain('Saved');
  const input = '{"hook_event_name":"SessionStart"}';
  expect((await open('- [ ] One\n- [ ] Two\n').run(['hook', 'codex'], { input })).stdout).toContain(saved);
});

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

test('an answer typed at the end of the Dates line is shown, but does not count', async () => {
  const waiting = block('P1-A1', 'One', { note: 'ASK(decide): How long? | ANSWER:' });
  const { text } = await open(board(waiting.replace(/\n$/, ' 12 months\n'))).run(['list']);
  expect(text).toMatch(/12 months\n.*Only what is typed right after `ANSWER:`/);
});

test('list says that it saved the file, even where it then fails', async () => {
  const { token, text } = await open('- [ ] Typed\n').run(['list', 'P1-A9']);
  expect([token, text]).toEqual(['@@ERR:NOT_FOUND:P1-A9@@', expect.stringMatching(/^Saved active.md/)]);
});

test('handoff names a task once that a crash left in both files', async () => {
  const project = open(board(block('P1-A1', 'One')));
  await project.run(['complete', 'P1-A1']);
  const completed = project.read();
  await project.run(['archive']);
  const { lines } = await project.write({ 'active.md': completed }).run(['handoff']);
  expect(lines.filter((line) => line === '- P1-A1: One').length).toBe(1);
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
