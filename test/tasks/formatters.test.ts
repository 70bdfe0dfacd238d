// Markdown as formatters and people leave it. The rewritten texts here are the real output of Prettier 3, remark and
// markdownlint --fix.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { NOW, Project } from '../support/project';
import { random, seeds } from '../support/random';

const open = (text) => new Project({ 'active.md': text });

/** Wraps as Prettier does: at spaces, but never before a word that would start a list, a heading or a quote. */
function wrap(text, width, indentOf = (lead) => ' '.repeat(lead.length)) {
  return text.replace(/^( *- (?:\[.\] )?|(?=Current project))(.*)$/gm, (_, lead, content) => {
    const [first, ...words] = content.split(/ (?!>|(?:[*+-]|#{1,6}|\d+[.)])(?: |$))/);
    const lines = [lead + first];
    for (const word of words) {
      if (`${lines.at(-1)} ${word}`.length > width) lines.push(indentOf(lead) + word);
      else lines.push(`${lines.pop()} ${word}`);
    }
    return lines.join('\n');
  });
}

const WORDS = [
  ...'paint the north wall - 1. # > | \\| `a` **b** 整理 🚀 P1-A9 added 2026-01-01 as'.split(' '),
  ...['Status:', 'Note:', 'Dates:', 'ANSWER: no', '<!--x-->', '[ ]', '===', '---'],
];
const STATUSES = ['TODO', 'COMPLETED', 'in progress', "won't do", 'done (see the long log)', 'blocked by the vendor'];

function randomFile({ int, pick }) {
  const words = (most) => ['w', ...Array.from({ length: int(most) }, () => pick(WORDS))].join(' ');
  const note = () => pick(['', words(20), `${words(9)} | ASK(urgent): ${words(15)} | ANSWER:${pick(['', ' a b c'])}`]);
  const tasks = Array.from({ length: 5 }, (_, i) => {
    const text = block(`P1-A${i + 1}`, words(15), { status: pick(STATUSES), note: note() });
    return text.replace(/\n$/, pick(['\n', ', completed 2026-12-01T10:00:00Z\n', '\n  - [ ] a step of the task\n']));
  });
  const name = 'the shed at the far end of the garden';
  return `${board(...tasks)}\n- [x] ${words(1)} long done by hand\n\n## P2: ${name}\n\n${block('P2-A1', words(9))}`.replace(
    'project: app',
    `project: ${pick(['app', name])}`,
  );
}

test('wrapping a file at any width changes nothing in list --json, before or after a write', async () => {
  const project = new Project();
  const listed = async (one) => JSON.parse((await one.run(['list', '--json'])).stdout);
  const observe = async (text) => {
    const seen = [await listed(project.write({ 'active.md': text }))];
    for (const args of [
      ['note', 'P1-A1', '- more'],
      ['ask', 'P1-A2', 'why?'],
      ['complete', 'P1-A3', 'ok'],
      ['switch', 'app'],
    ]) {
      seen.push(await project.token(...args));
    }
    return [...seen, await listed(project)];
  };
  for (const seed of seeds(100)) {
    const text = randomFile(random(seed));
    const expected = await observe(text);
    expect(expected[0].tasks, `seed ${seed}`).toHaveLength(7);
    expect(await observe(wrap(text, seed)), `seed and width ${seed}`).toEqual(expected);
  }
});

describe('a wrapped question', () => {
  const QUESTION = 'ASK(decide): Green or blue for the north wall and the garden gate too? | ANSWER:';
  const text = board(
    block('P1-A1', 'Paint the shed, the fence and everything else that is in sight', { note: QUESTION }),
  );

  test.each([
    ['by Prettier', (lead) => ' '.repeat(lead.length)],
    ['by hand, level with its bullet', (lead) => /^ */.exec(lead)[0]],
    ['by hand, with no indent', () => ''],
  ])('%s still waits', async (_, indentOf) => {
    const project = open(wrap(text, 55, indentOf));
    expect(await project.tasks()).toEqual(await open(text).tasks());
    expect((await project.run(['list'])).text).not.toContain('Warning');
    await project.refuses(['complete', 'P1-A1'], 'WAITING:P1-A1');
  });

  test('is answered with its other lines left as they are', async () => {
    const project = open(wrap(text, 40));
    await project.run(['note', 'P1-A1', 'ANSWER: green']);
    expect(project.read()).toBe(wrap(text, 40).replace('ANSWER:', 'ANSWER: green'));
  });
});

test.each(['  Use the wide brush.', '    Use the wide brush.', '  - Use the wide brush.'])(
  '%j below the fields stays an extra line',
  async (line) => {
    const project = open(`${wrap(board(block('P1-A1', 'Paint')), 40)}${line}\n`);
    expect((await project.run(['list'])).lines.at(-1)).toBe(`  ${line.trim()}`);
    await project.run(['complete', 'P1-A1']);
    expect(project.read()).toContain(`as P1-A1, completed ${NOW}\n${line}\n`);
  },
);

test('text under a Status is not part of it, and does not become part of a new note', async () => {
  const project = open(board('- P1-A1: Paint\n  - Status: TODO\n    once it is dry\n'));
  await project.run(['note', 'P1-A1', 'x']);
  expect(await project.tasks()).toMatchObject([{ status: 'TODO', note: 'x' }]);
});

test.each([
  ['Fix __init__.py', 'Fix **init**.py'],
  ['Use *args and my_var', 'Use \\*args and my_var'],
  ['Say *why*', 'Say _why_'],
  ['Index a[0] of a\\\\b', 'Index a\\[0] of a\\b'],
  ['Open http://a.example/c_d', 'Open <http://a.example/c_d>'],
  ['Open www.example.com', 'Open [www.example.com](http://www.example.com)'],
  ['R&amp;D &#169;', 'R&D ©'],
  ['Trim ** this ** and ` that `', 'Trim **this** and `that`'],
  ['About ~5~ ms', 'About ~~5~~ ms'],
  ['Pipe a | b', 'Pipe a | b'],
])('%j is the same title, note and question as %j', async (typed, formatted) => {
  const project = open(
    board(
      block('P1-A1', formatted, { note: `ASK(decide): ${formatted} | ANSWER:` }),
      block('P1-A2', 'Two', { status: 'COMPLETED', note: `${formatted} | later` }),
    ),
  );
  const before = await project.tasks();
  expect(await project.token('add', typed)).toBe('@@OK:EXISTS:P1-A1@@');
  await project.run(['ask', 'P1-A1', typed]);
  await project.run(['complete', 'P1-A2', typed]);
  expect(await project.tasks()).toEqual(before);
  expect((await project.run(['handoff'])).lines).toContain(`  ASK(decide): ${formatted}`);
});

test.each(['`ls | head`', '`ls \\| head`'])('a result that the Note has as %j is not added again', async (note) => {
  const project = open(board(block('P1-A1', 'One', { status: 'COMPLETED', note })));
  await project.run(['complete', 'P1-A1', '`ls | head`']);
  expect(await project.tasks()).toMatchObject([{ note }]);
});

test('titles that differ in more than their formatting are different tasks', async () => {
  const project = open(board(block('P1-A1', 'Fix **init**.py')));
  expect(await project.token('add', 'Fix init.py')).toBe('@@OK:ADDED:P1-A2@@');
});

test.each([
  ['Run `rm -rf tmp*`', 'Run `rm -rf tmp_`'],
  ['Run `ls -r`', 'Run `ls -R`'],
  ['Run `ls | grep a*`', 'Run `ls | grep a_`'],
  ['Run `rm build/*`', 'Run `rm build/ *`'],
  ['Run `grep a|b`', 'Run `grep a\\|b`'],
])('%j and %j differ in their code, so they are different titles, questions and results', async (one, other) => {
  const project = open(board(block('P1-A1', 'One'), block('P1-A2', 'Two')));
  expect([await project.token('add', one), await project.token('add', other)]).toEqual([
    '@@OK:ADDED:P1-A3@@',
    '@@OK:ADDED:P1-A4@@',
  ]);
  for (const text of [one, other, other]) {
    await project.run(['ask', 'P1-A1', text]);
    await project.run(['complete', 'P1-A2', text]);
  }
  expect((await project.tasks()).slice(0, 2).map(({ note }) => note.match(/Run/g).length)).toEqual([2, 2]);
});

test('backticks on both sides of a question do not hide it', async () => {
  const project = open(board(block('P1-A1', 'One', { note: 'ran `make | ASK(decide): Use x`? | ANSWER:' })));
  expect((await project.run(['list'])).lines).toContain('  ASK(decide): Use x`?');
});

test("remark's escaped checkbox is still a task", async () => {
  expect(await open('* \\[ ] Paint\n').tasks()).toMatchObject([{ id: 'P1-A1', title: 'Paint' }]);
});

test('a full-width colon works wherever a colon does', async () => {
  const note = 'VERIFY: failed 2/5 | ASK(urgent): 哪个? | ANSWER:';
  const text = board(block('P1-A1', '油漆', { note }))
    .replace('A2 -->', 'A7 -->')
    .replace('added ', 'added:');
  const project = open(text.replace(/(?<!\d\d): ?/g, '：'));
  expect(await project.tasks()).toMatchObject([
    { title: '油漆', project: 'app', added: '2026-12-01T00:00:00Z', waiting: true },
  ]);
  expect((await project.run(['list'])).lines).toContain('  ASK(urgent): 哪个?');
  for (const entry of ['ANSWER：', 'VERIFY：failed 1/5']) await project.refuses(['note', 'P1-A1', entry], 'USAGE');
  await project.run(['note', 'P1-A1', 'ANSWER：红色']);
  expect(await project.token('complete', 'P1-A1')).toBe('@@OK:COMPLETE:P1-A1@@');
  expect((await project.tasks())[0].note).toBe('ASK(urgent)：哪个? | ANSWER：红色');
  expect(await project.token('add', 'Next')).toBe('@@OK:ADDED:P1-A7@@');
});

test('front matter that starts with a blank line stays first, but a thematic break hides no task', async () => {
  const front = '---\n\ntitle: Shed\ntags:\n  - wood\n---\n';
  const project = open(`${front}- [ ] Paint\n`);
  expect((await project.run(['list'])).token).toBe('@@OK:LIST:NEXT:P1-A1@@');
  expect(project.read().startsWith(front)).toBe(true);
  expect(await open('---\n\nPlan: soon\n\n- [ ] Paint\n\n---\n').token('list')).toBe('@@OK:LIST:NEXT:P1-A1@@');
});

test.each(['> Ask Sam first.', '| a | b |'])('%j, indented under a title, is no part of the title', async (line) => {
  const project = open(board(`- P1-A1: Paint\n  ${line}\n`));
  expect((await project.run(['list'])).lines.slice(1)).toEqual(['Next: P1-A1: Paint', `  ${line}`]);
});
