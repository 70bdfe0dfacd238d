// Each form that people type or save is read, and then written to with every other line left byte for byte.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { NOW, Project } from '../support/project';

const HEAD = board().replace('P1-A1 -->\n', 'P1-A3 -->\n\n');
const SECOND = `\n${block('P1-A2', 'Second')}`;
const open = (text) => new Project({ 'active.md': text });
const brief = async (project) => (await project.tasks()).map(({ id, title, status }) => `${id} ${status} ${title}`);
const warnings = async (project) =>
  (await project.run(['list', 'all'])).lines.filter((line) => line.startsWith('Warning'));

describe('as editors save it', () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a lone CR', (text) => text.replaceAll('\n', '\r')],
    ['a BOM', (text) => `\ufeff${text}`],
    ['UTF-16 LE', (text) => utf16(text.replaceAll('\n', '\r\n'))],
    ['UTF-16 BE', (text) => utf16(text).swap16()],
  ])('%s', async (_, save) => {
    const text = board(block('P1-A1', 'Café 🚀'));
    const [plain, saved] = [open(text), open(save(text))];
    for (const project of [plain, saved]) {
      expect(await brief(project)).toEqual(['P1-A1 TODO Café 🚀']);
      await project.run(['add', 'Né']);
      await project.run(['complete', 'P1-A1', 'über']);
    }
    expect(saved.read('active.md', null)).toEqual(Buffer.from(save(plain.read())));
  });

  test('mixed line ends, and no final newline', async () => {
    const text = board(block('P1-A1', 'First')).replace('# Tasks\n', '# Tasks\r\n').trimEnd();
    const project = open(text);
    await project.run(['note', 'P1-A1', 'x']);
    expect(project.read()).toBe(text.replace('Note:', 'Note: x'));
    await project.run(['add', 'Second']);
    expect(project.read()).toBe(
      `${text.replace('Note:', 'Note: x').replace('A2 -->', 'A3 -->')}\n\n${block('P1-A2', 'Second', { added: NOW })}`,
    );
  });

  test('Windows-1252 lines keep their bytes, and written lines are UTF-8', async () => {
    const text = board(block('P1-A1', 'Caf\xe9 \x80 \x93x\x94', { note: 'na\xefve' }));
    const project = open(Buffer.from(text, 'latin1'));
    expect((await project.tasks())[0]).toMatchObject({ title: 'Café € “x”', note: 'naïve' });
    await project.run(['note', 'P1-A1', 'é']);
    expect(project.read('active.md', 'latin1')).toBe(text.replace('na\xefve', 'na\xc3\xafve | \xc3\xa9'));
  });
});

describe('as people type a task', () => {
  const DONE = `completed ${NOW} as P1-A1`;
  const firstLines = [
    '* P1-A1: First',
    '+ P1-A1: First',
    '1. P1-A1: First',
    '- **P1-A1**: First',
    '- **P1-A1:** First',
    '- **P1-A1: First**',
    '- p1-a1 - First',
    '- P1-A1 — First',
    '- P1-A1 First',
    '- `P1-A1`：First',
    '-\u00a0P1-A1:\u00a0First  ',
    '-\tP1-A1:\tFirst',
  ];
  test.each([
    ...firstLines.map((line) => [
      `${line}\n   - Status: TODO\n`,
      `${line}\n   - Status: COMPLETED\n   - Note: ok\n   - Dates: ${DONE}\n`,
    ]),
    [
      '### P1-A1: First\n\n- Status: TODO\n\nWhy.\n',
      `### P1-A1: First\n\n- Status: COMPLETED\n- Note: ok\n- Dates: ${DONE}\n\nWhy.\n`,
    ],
    ['- P1-A1: First\n', `- P1-A1: First\n  - Status: COMPLETED\n  - Note: ok\n  - Dates: ${DONE}\n`],
    ['- [ ] P1-A1: First\n', `- [x] P1-A1: First\n  - Status: COMPLETED\n  - Note: ok\n  - Dates: ${DONE}\n`],
    ['- P1-A1: First\n- Status: open\n', `- P1-A1: First\n- Status: COMPLETED\n- Note: ok\n- Dates: ${DONE}\n`],
    [
      '- P1-A1: First\n\n\t- **dates:** added 2026-01-02\n\n\t- Owner: me\n\t- **NOTE**: a|b \n\t- **status: WIP (mine)**\n',
      `- P1-A1: First\n\n\t- **dates:** added 2026-01-02, completed ${NOW}\n\n\t- Owner: me\n\t- **NOTE**: a|b | ok\n\t- **status: COMPLETED (was WIP) (mine)**\n`,
    ],
    [
      '- P1-A1:\n  First\n    - [ ] part\n      - Status: done\n\n  ```\n  - P1-A0: no\nno indent\n  ```\n',
      `- P1-A1:\n  First\n    - Status: COMPLETED\n    - Note: ok\n    - Dates: ${DONE}\n    - [ ] part\n      - Status: done\n\n  \`\`\`\n  - P1-A0: no\nno indent\n  \`\`\`\n`,
    ],
  ])('%j', async (typed, written) => {
    const project = open(HEAD + typed + SECOND);
    expect(await brief(project)).toEqual(['P1-A1 TODO First', 'P1-A2 TODO Second']);
    expect(await warnings(project)).toEqual([]);
    expect(await project.token('complete', 'P1-A1', 'ok')).toBe('@@OK:COMPLETE:P1-A1@@');
    expect(project.read()).toBe(HEAD + written + SECOND);
  });

  test('a note adds no field but its own', async () => {
    const project = open(`${HEAD}- P1-A1: First\n`);
    await project.run(['note', 'P1-A1', 'x']);
    expect(project.read()).toBe(`${HEAD}- P1-A1: First\n  - Note: x\n`);
  });

  test('a task indented by mistake stays a task', async () => {
    const project = open(board(block('P1-A1', 'First'), block('P1-A2', 'Second').replace(/^(?=.)/gm, '  ')));
    expect(await brief(project)).toEqual(['P1-A1 TODO First', 'P1-A2 TODO Second']);
  });
});

test.each([
  [
    'TODO',
    [
      'todo',
      'To Do',
      'OPEN',
      'pending',
      'in progress',
      'In-Progress',
      'wip',
      'doing',
      '',
      '🚧 wip',
      'Not Started',
      'open: ask Sam',
    ],
  ],
  [
    'COMPLETED',
    [
      'completed',
      'Complete',
      'done',
      'closed',
      'finished',
      '✅ Done',
      'done (see log)',
      'done - by me',
      '**done**',
      '[x]',
    ],
  ],
  ['CANCELLED', ['cancelled', 'canceled', 'Dropped', "won't do", 'won’t do [dup]', 'cancelled, too dear']],
  [undefined, ['blocked', 'not done', 'done?', '✅', 'erledigt', 'on hold, done soon']],
])('statuses that read as %s', async (expected, statuses) => {
  const text = board(...statuses.map((status, i) => block(`P1-A${i + 1}`, `Task ${i}`, { status })));
  const project = open(text);
  expect((await project.tasks()).map(({ status }) => status)).toEqual(statuses.map((typed) => expected ?? typed));
  expect(await project.token('list')).toBe(
    `@@OK:LIST:${expected === 'TODO' ? 'NEXT:P1-A1' : expected ? 'EMPTY' : 'WAITING'}@@`,
  );
  const lines = `lines ${statuses.map((_, i) => 12 + 5 * i).join(', ')}:`;
  expect(await warnings(project)).toEqual(expected ? [] : [expect.stringContaining(lines)]);
  await project.run(['note', 'P1-A1', 'x']);
  expect(project.read()).toBe(text.replace('Note:', 'Note: x'));
});

test('boxes and strikes', async () => {
  const typed =
    '- [x] P1-A1: Ticked\n  - Status: TODO\n- P1-A2: ~~Struck~~\n- [X] Done before\n- [~] Half\n- ~~P1-A0: Whole~~\n';
  const project = open(HEAD + typed);
  expect(await brief(project)).toEqual([
    'P1-A1 COMPLETED Ticked',
    'P1-A2 CANCELLED Struck',
    'null COMPLETED Done before',
    'null [~] Half',
    'P1-A0 CANCELLED Whole',
  ]);
  expect((await project.run(['list'])).text).not.toMatch(/Struck|Whole/);
  expect(await warnings(project)).toEqual([expect.stringMatching(/line 15: this task is held.*"\[~\]"/)]);
  await project.run(['add', 'New']);
  expect(project.read()).toBe(`${HEAD.replace('A3', 'A4') + typed}\n${block('P1-A3', 'New', { added: NOW })}`);
});

describe('new tasks typed by hand', () => {
  test.each([[['list']], [['list', '--json']], [['note', 'P1-A2', 'x']]])('get ids in place from %j', async (args) => {
    const project = open(`${HEAD}- [ ] Boxed\n  - [ ] part\n\n- Bare\n  - Status: wip\n${SECOND}`);
    await project.run(args);
    expect(project.read().replace('Note: x', 'Note:')).toBe(
      `${HEAD.replace('A3', 'A5')}${block('P1-A3', 'Boxed', { added: NOW })}  - [ ] part\n\n${block('P1-A4', 'Bare', { added: NOW, status: 'wip' })}${SECOND}`,
    );
  });

  test('a copy whose id was deleted becomes a task of its own', async () => {
    const project = open(board(block('P1-A1', 'First'), block('P1-A1', 'Copy').replace('P1-A1: ', '')));
    expect(await brief(project)).toEqual(['P1-A1 TODO First', 'P1-A3 TODO Copy']);
    expect(project.read()).toContain(block('P1-A3', 'Copy'));
  });

  test('an id that was never shown is not found', async () => {
    await open(`${HEAD}- [ ] Boxed\n`).refuses(['complete', 'P1-A3'], 'NOT_FOUND:P1-A3');
  });

  test('a plain checklist is P1, and stays so when a project is added', async () => {
    const project = open('---\ntitle: x\n---\n# Todo\n\n## Home\n- [ ] One\n- [x] Two\n');
    expect(await project.token('switch', 'work')).toBe('@@OK:SWITCH:work@@');
    expect(await project.token('add', 'Three')).toBe('@@OK:ADDED:P2-A1@@');
    await project.run(['switch', 'default']);
    expect(await project.token('add', 'Four')).toBe('@@OK:ADDED:P1-A2@@');
    expect((await project.tasks()).map((task) => `${task.project} ${task.title}`)).toEqual([
      'default One',
      'default Four',
      'default Two',
      'work Three',
    ]);
    expect(project.read()).toMatch(
      /^---\ntitle: x\n---\n# Todo\n\nCurrent project: default\n\n<!-- next: P3 -->\n\n<!-- next: P1-A3 -->\n\n## Home\n/,
    );
  });
});

describe('lines that are left alone', () => {
  test.each([
    ['an open box outside every section', `${board(block('P1-A1', 'First'))}\n## Later\n\n- [ ] Idea\n`, 18],
    [
      'an id outside every section, with no Status',
      `${board(block('P1-A1', 'First'))}\n## Later\n\n- P1-A1: again\n`,
      18,
    ],
    ['a bullet among tasks', `${board(block('P1-A1', 'First'))}\n- Idea\n  - detail\n`, 16],
    ['a Status line of no task', `${HEAD}  - Status: TODO\n${SECOND}`, 11],
    ['an id with no bullet', `${HEAD}P1-A1: First\n${SECOND}`, 11],
    ['a box with no space', `${HEAD}-[ ] First\n${SECOND}`, 11],
    ['a table, with nothing open', `${HEAD}| Task | State |\n|---|---|\n| One | open |\n`, 11],
    ['a list, with nothing open', '# Tasks\n\n1. One\n', 3],
    ["a word processor's list, with nothing open", '# Tasks\n\n• One\n• Two\n', 3],
    ['a heading, with nothing open', '# Tasks\n\n## Fix the login\n\nIt hangs.\n', 3],
    ['a current project that is none', board(block('P1-A1', 'First')).replace('project: app', 'project: gone'), 3],
  ])('%s is named with its line', async (_, text, line) => {
    const project = open(text);
    expect((await project.run(['list'])).lines.filter((shown) => shown.startsWith('Warning'))).toEqual([
      expect.stringContaining(`line ${line}:`),
    ]);
    expect((await project.run(['age'])).text).not.toContain('The queue is empty.');
    expect(await project.token('add', 'New')).toMatch(/ADDED/);
    const kept = text.split('\n').filter((old) => old && !old.startsWith('<!-- next'));
    const others = project
      .read()
      .replace(/^- P1-A\d+: New\n(?: {2}- .*\n){3}/m, '')
      .split('\n');
    expect(others.filter((now) => kept.includes(now))).toEqual(kept);
  });

  test('nothing in a fence, comment or front matter is a task, but its ids are taken', async () => {
    const hidden =
      '````md\n```\n- [ ] a\n<<<<<<< x\n```\n````\n\n<!--\n- P1-A7: b\n  - Status: TODO\n-->\n\n~~~\n## P9: c\n~~~\n';
    const text = `---\ntodo:\n- [ ] d\n---\n${HEAD}${hidden}\n### Notes\n\nProse.\n`;
    const project = open(text);
    expect((await project.run(['list'])).stdout).toBe(
      'Project app: 0 ready.\nText under a heading with no task is not shown: "Notes" (line 31).\n@@OK:LIST:EMPTY@@\n',
    );
    await project.run(['add', 'New']);
    expect(project.read()).toBe(`${text.replace('A3', 'A9')}\n${block('P1-A8', 'New', { added: NOW })}`);
  });
});

describe('sections and ids', () => {
  test('a task belongs to its section, or else to the project of its id', async () => {
    const project = open(
      `${board(block('P2-A1', 'Moved'))}\n## P2: web\n\nDone\n----\n\n${block('P1-A1', 'Outside')}\n${block('P7-A1', 'Orphan')}`,
    );
    expect((await project.tasks()).map((task) => task.project)).toEqual(['app', 'app', 'P7']);
    expect((await project.run(['add', 'New'], { env: { TASK_PROJECT: 'web' } })).token).toBe('@@OK:ADDED:P2-A2@@');
    expect((await project.run(['add', 'New'], { env: { TASK_PROJECT: 'P7' } })).token).toBe('@@OK:ADDED:P7-A2@@');
  });

  test('numbers outlive deleted tasks and projects', async () => {
    const project = open(board(block('P1-A1', 'First'), block('P1-A2', 'Second')));
    project.change(SECOND, '');
    expect(await project.token('add', 'Third, like P1-A90')).toBe('@@OK:ADDED:P1-A3@@');
    expect(await project.token('add', 'Fourth')).toBe('@@OK:ADDED:P1-A4@@');
    project.change(/## P1[\s\S]*/, '');
    expect(await project.token('add', 'Fifth')).toBe('@@OK:ADDED:P2-A1@@');
  });

  test('a duplicate id blocks only itself', async () => {
    const project = open(board(block('P1-A1', 'First'), block('P1-A1', 'Copy'), block('P1-A3', 'Third')));
    expect((await project.refuses(['complete', 'P1-A1'], 'DUPLICATE_ID:P1-A1')).text).toContain('line 11 and line 16');
    expect(await project.token('complete', 'P1-A3')).toBe('@@OK:COMPLETE:P1-A3@@');
  });
});

test.each([
  ['an unclosed fence', `${HEAD}\`\`\`\n${SECOND}`, 'FILE:11'],
  ['an unclosed comment', `${HEAD}<!-- later\n${SECOND}`, 'FILE:11'],
  ['a NUL byte', `${HEAD}${block('P1-A1', 'a\0b')}`, 'FILE:11'],
  ['UTF-16 with no BOM', Buffer.from(HEAD, 'utf16le'), 'FILE:1'],
  [
    'a title moved without its fields',
    HEAD + block('P1-A1', 'First') + SECOND.replace('- P1-A2: Second\n', ''),
    'FILE:16',
  ],
  ['conflict markers', `${HEAD}<<<<<<< HEAD\n=======\n>>>>>>> b\n`, 'CONFLICT:11'],
])('%s is refused', async (_, text, token) => {
  for (const args of [['list'], ['add', 'New'], ['archive']]) await open(text).refuses(args, token);
});

test('thirty plain bullets are one warning, with their lines and the first one', async () => {
  const bullets = Array.from({ length: 30 }, (_, i) => `- Idea ${i + 1}\n`).join('');
  expect(await warnings(open(`# Tasks\n\n${bullets}\nProse.\n\n- Last\n\nStatus: done\n`))).toEqual([
    expect.stringMatching(/^Warning: lines 3-32, 36: not read as a task.*The first is: - Idea 1$/),
    expect.stringMatching(/^Warning: line 38: a Status line of no task/),
  ]);
});

test('a change that would make another task read differently is refused', async () => {
  // Below a task that is a heading, a bullet with no colon after its id would become part of that task.
  const project = open(`${HEAD}- P1-A1 One\n  - Status: TODO\n\n### P1-A2: Two\n\n- Status: TODO\n`);
  expect((await project.refuses(['add', '--top', 'Two'], 'FILE:11')).text).toContain('parsed differently');
});
