// What `list`, `complete` and `ask` show of the next task, and of the work that is left.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project, repository } from '../support/project';
import { random, seeds } from '../support/random';

const open = (text, signalTask) => new Project({ 'active.md': text, 'package.json': { signalTask } });
const shown = async (project, ...args) => (await project.run(args)).lines;
const ASKED = 'ASK(decide): Purge? | ANSWER:';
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
      '  Its text (not part of the answer):',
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

describe('a subheading', () => {
  test('that is innermost is the last to be clipped', async () => {
    const project = open(board(`### Outer ${'x'.repeat(400)}\n\n#### Innermost\n`, block('P1-A1', 'One')));
    expect((await shown(project, 'list'))[1]).toMatch(/^Next: P1-A1: One \(under …x+ > Innermost\)$/);
  });

  test('is shown with its tasks, and add names the one that it used', async () => {
    const project = open(
      '# Plan\n\n## Billing\n- [ ] Add tests\n\nSearch\n------\n### Out of scope\n- [ ] Add tests\n',
    );
    const second = 'Add tests (under Search > Out of scope)';
    expect((await shown(project, 'list')).slice(1, 3)).toEqual([
      'Next: P1-A1: Add tests (under Billing)',
      `P1-A2: ${second}`,
    ]);
    expect(await shown(project, 'add', 'New')).toEqual(['P1-A3 is under the heading Search > Out of scope.']);
    expect(await shown(project, 'add', '--top', 'First')).toEqual(['P1-A4 is under the heading Billing.']);
    expect(await shown(project, 'list', 'all')).toContain(`  P1-A2 [TODO] ${second}`);
    await project.run(['ask', 'P1-A2', 'Really?']);
    expect(await shown(project, 'handoff')).toContain(`- P1-A2: ${second}`);
    expect((await shown(project, 'list', 'P1-A2'))[0]).toContain('(under Search > Out of scope)');
  });

  test("is neither the file's title nor a heading above the project's", async () => {
    for (const text of ['# Plan\n\n- [ ] One\n', '# Plan\n# Work\n## P1: app\n- [ ] One\n'])
      expect((await shown(open(text), 'list')).slice(1, 3)).toEqual([
        'Next: P1-A1: One',
        expect.stringMatching(/^Saved/),
      ]);
  });
});

test('a word typed anywhere in, below or above the next task is in list, and outlives every command', async () => {
  const WORD = 'zebra';
  const forms = [
    WORD,
    `  ${WORD}`,
    `    ${WORD}`,
    `  - ${WORD}`,
    `> ${WORD}`,
    `\n${WORD}\n`,
    `\n  ${WORD}\n`,
    `~~~\n${WORD}\n~~~`,
  ];
  for (const seed of seeds(250)) {
    const { int, pick } = random(seed);
    const status = pick(['TODO', 'in progress', 'TODO (for now)', 'open - mine']);
    const note = pick(['', 'tried a retry | and another', `${ASKED} Yes, all of it`]);
    const own = `${block('P1-A2', 'Paint the shed', { status, note })}${pick(['', '  - [x] a step\n'])}`;
    const lines = [pick(['### Out of doors', '### Soon']), '', ...own.split('\n'), 'Mind the roses.'];
    const at = pick([...lines.keys()].filter((i) => lines[i]));
    const words = lines[at].split(/(?<=\S) /);
    if (at > 0 && int(2)) lines.splice(at + 1, 0, pick(forms));
    else lines[at] = words.toSpliced(1 + int(words.length), 0, WORD).join(' ');

    const text = board(block('P1-A1', 'Old', { status: 'done' }), `${lines.join('\n')}\n`, block('P1-A3', 'Later'));
    const project = open(text);
    expect((await project.run(['list'])).text, text).toContain(WORD);
    const { id } = (await project.tasks())[1];
    for (const args of [
      ['note', id, 'n'],
      ['ask', id, 'q'],
      ['note', id, 'ANSWER: a'],
      ['complete', id, 'r'],
      ['archive'],
    ])
      expect(await project.token(...args), text).toMatch(/^@@OK/);
    expect(project.read() + project.read('archive.md'), text).toContain(WORD);
  }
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

test('list and the start hook say so when they give typed tasks their ids', async () => {
  const saved = 'Saved active.md, to give ids to 2 tasks typed by hand.';
  const project = open('- [ ] One\n- [ ] Two\n');
  expect((await project.run(['list'])).lines).toContain(saved);
  expect((await project.run(['list'])).text).not.toContain('Saved');
  const input = '{"hook_event_name":"SessionStart"}';
  expect((await open('- [ ] One\n- [ ] Two\n').run(['hook', 'codex'], { input })).stdout).toContain(saved);
});

test('list says that it saved the file, even where it then fails', async () => {
  const { token, text } = await open('- [ ] Typed\n').run(['list', 'P1-A9']);
  expect([token, text]).toEqual(['@@ERR:NOT_FOUND:P1-A9@@', expect.stringMatching(/^Saved active.md/)]);
});
