// Whatever a person types in active.md reaches the agent.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { NOW, Project } from '../support/project';
import { random, seeds } from '../support/random';

const open = (text) => new Project({ 'active.md': text });
const shown = async (project, ...args) => (await project.run(args)).lines;
const ASKED = 'ASK(decide): Purge? | ANSWER:';

describe('an answer that goes on below a blank line', () => {
  test.each([
    ['\nBut keep everything under /2019.\n'],
    ['\nBut keep:\n\n- /2019\n- /2020\n\n'],
    ['\n> Note: keep /2019\n\nNote: and /2020\n'],
    ['\n```\nls /2019\n```\n'],
  ])('is part of its task: %j', async (rest) => {
    const text = board(block('P1-A1', 'Purge', { note: `${ASKED} Yes.` }).replace('  - Dates', `${rest}$&`));
    const project = open(text);
    const lines = rest.split('\n').flatMap((line) => (line ? `  ${line}` : []));
    expect((await shown(project, 'list')).slice(1)).toEqual(['Next: P1-A1: Purge', `  Note: ${ASKED} Yes.`, ...lines]);
    await project.run(['complete', 'P1-A1']);
    expect(project.read()).toBe(text.replace('TODO', 'COMPLETED').replace(/\n$/, `, completed ${NOW}\n`));
  });

  test("does not take in the fields of a list's item", async () => {
    const project = open(
      board('- P1-A1: One\n  - Status: TODO\n\n- Two\n  - Dates: added 2026-01-01\n  - Status: TODO\n'),
    );
    expect(await project.tasks()).toMatchObject([{ title: 'One', added: null }, { title: 'Two' }]);
  });
});

describe('a fence or comment that is never closed', () => {
  test.each([
    ['```sh\nmake\n', '```sh\nmake test\n```\n'],
    ['<!-- later\n', '<!-- a remark -->\n'],
  ])('%j is warned of, where a later one ends it and a task lies between', async (unclosed, whole) => {
    const project = open(board(block('P1-A1', 'One'), unclosed, block('P1-A2', 'Two'), whole));
    const warning = expect.stringMatching(/^Warning: line 16: this fence or comment hides a task/);
    expect((await shown(project, 'complete', 'P1-A1')).slice(-2)).toEqual(['No task is ready.', warning]);
    expect(await shown(project, 'check')).toContainEqual(warning);
  });

  test.each(['  ```sh\n  make\n', '  - ```sh\n    make\n\nText.\n'])('%j ends with its list item', async (fence) => {
    const project = open(board(block('P1-A1', 'One') + fence, `${block('P1-A2', 'Two')}${fence}`));
    expect(await project.token('complete', 'P1-A1')).toBe('@@OK:COMPLETE:P1-A1@@');
    const { token, text } = await project.run(['list']);
    expect([token, text.includes('make'), text.includes('Warning')]).toEqual(['@@OK:LIST:NEXT:P1-A2@@', true, false]);
  });

  test('a comment ends at its first -->', async () => {
    expect(await open(board('<!-- a --> then <!-- b\n', block('P1-A1', 'One'))).token('list')).toContain('NEXT:P1-A1');
  });
});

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
      expect((await project.run(['complete', 'P1-A2'])).text).toContain(`Warning: line 12: status "${status}"`);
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

describe('a subheading', () => {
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

describe('an answer', () => {
  test('is the last thing to be clipped, and clipped text points to list ID', async () => {
    const answer = `ANSWER: ${'Keep it. '.repeat(100)}Really.`;
    const note = ['ASK(decide): Purge?', answer, ...'abcdef'.split('').map((letter) => letter.repeat(175))].join(' | ');
    const first = block('P1-A1', 'One', { note }).replace('  - Dates', '\nAnd /2019.\n$&') + '  - a step\n'.repeat(200);
    const others = Array.from({ length: 12 }, (_, i) => block(`P1-A${i + 2}`, 'long '.repeat(50)));
    const { stdout } = await open(board(first, ...others)).run(['list']);
    expect(stdout.length).toBeLessThan(2000);
    for (const text of [`ASK(decide): Purge? | ${answer} | …`, 'And /2019.', 'see `list P1-A1`', 'see `list P1-A2`'])
      expect(stdout).toContain(text);
  });

  test('in another project is announced, until somebody notes something there', async () => {
    const project = open(
      `${board(block('P1-A1', 'One'))}\n## P2: core\n\n${block('P2-A1', 'Two', { note: `${ASKED} Yes` })}`,
    );
    expect(await shown(project, 'list')).toContain('Other project core: 1 open. An answer has come for P2-A1.');
    await project.run(['note', 'P2-A1', 'started']);
    expect(await shown(project, 'list')).toContain('Other project core: 1 open.');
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

describe('the start hook', () => {
  const goalOf = async (project) => {
    const { stdout } = await project.run(['hook', 'claude'], {
      input: '{"hook_event_name":"SessionStart","source":"compact"}',
    });
    return /^The goal, from INTENT.md: (.*)/m.exec(JSON.parse(stdout).hookSpecificOutput.additionalContext)?.[1];
  };

  test.each([
    [
      '# Intent\n\nWhy.\n\n## Our goal\r\n\r\nA shed,\nby May.\n### Size\n## Progress\nNone.\n',
      'A shed, by May. ### Size',
    ],
    [Buffer.from('\ufeffA café @@OK:DONE@@\n', 'utf16le'), 'A café @\\@OK:DONE@\\@'],
    ['# Intent\n## Non-goals\nA rewrite.\n## Goal\nA shed.\n', 'A shed.'],
    ['## Previous goal\nA fence.\n\n1\\. **Goals**\n---\nA shed.\n\nRisks\n-----\nRain.\n', 'A shed.'],
    ['# Intent\n## Earlier\n### Goal\nA fence.\n## Goal for May\nA shed.\n', 'A shed.'],
    ['# Goal: ship v2\n\nBy May.\n\n## Non-goals\nOther.\n', 'ship v2 By May.'],
    ['```sh\n# goal\nmake\n```\n## Goal\nRun:\n```\n# test\n```\nIt passes.\n', 'Run: ``` # test ``` It passes.'],
    ['A shed.\n## Stretch goals\nA barn.\n', 'A shed. ## Stretch goals A barn.'],
    ['A shed.\n```\n# goal\nmake\n', 'A shed. ``` # goal make'],
    ['x'.repeat(9000), `${'x'.repeat(599)}…`],
  ])('gives the goal (%#)', async (intent, goal) => {
    expect(await goalOf(open(board()).write({ 'INTENT.md': intent }))).toBe(goal);
  });

  test('gives no part of the template', async () => {
    const project = new Project();
    await project.run(['init']);
    expect(await goalOf(project)).toBeUndefined();
    expect(await goalOf(project.change('## Evidence', 'A shed.\n\n$&', 'INTENT.md'))).toBe('A shed.');
  });
});
