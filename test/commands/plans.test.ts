// Plans in the layouts that people write keep their meaning through `add`, `complete` and `archive`.

import { describe, expect, test } from 'vitest';
import { board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text) => new Project({ 'active.md': text });
const shown = async (project, ...args) => (await project.run(args)).text;

async function runAll(project, ...commands) {
  for (const command of commands) expect(await project.token(...command.split(' ')), command).toMatch(/^@@OK/);
  return project;
}

describe('a bare heading', () => {
  test.each([
    ['# Plan\n\n## Bugs to fix\n\n- [ ] a\n', ['list', 'complete P1-A1', 'archive']],
    ['# Plan\n\n## Bugs to fix\n\n- [x] a\n', ['archive']],
    [`${board()}\n### Bugs to fix\n\n- [ ] a\n`, ['list', 'complete P1-A1', 'archive']],
  ])('gets no warning in %j, after %j', async (text, commands) => {
    const project = await runAll(open(text), ...commands);
    expect(await shown(project, 'list')).toMatch(/^Project \w+: 0 ready\.$/);
  });

  test.each(['# Plan\n\n## Fix the login\n', `${board()}\n### Fix the login\n`])(
    'is suspect in %j, which has never had a task',
    async (text) => {
      expect(await shown(open(text), 'list')).toMatch(/not read as a task.*Fix the login/);
    },
  );
});

describe('an unindented Status below typed checkboxes', () => {
  const phase = (status) => `## Phase 1\n- [ ] Build the form\n- [ ] Send the mail\n- **Status:** ${status}\n`;

  test.each(['complete', 'pending'])('is no field of the last one, and stays as %j', async (status) => {
    const project = open(phase(status));
    expect(await shown(project, 'list')).toMatch(/2 ready[\s\S]*a Status line of no task.*It is: - \*\*Status/);
    expect(await shown(project, 'complete', 'P1-A1')).toBe('Next: P1-A2: Send the mail (under Phase 1)');
    await runAll(project, 'complete P1-A2', 'archive');
    expect(project.read()).toMatch(new RegExp(`## Phase 1\\n- \\*\\*Status:\\*\\* ${status}\\n$`));
  });

  test.each([
    '- [ ] a\n  - Status: done\n',
    '- [ ] P1-A1: a\n- Status: done\n',
    '- P1-A1 a\n- Status: done\n',
    '- a\n  - Status: done\n',
  ])('is still a field in %j', async (text) => {
    expect(await open(text).tasks()).toMatchObject([{ title: 'a', status: 'COMPLETED' }]);
  });
});

test.each([
  '- **Priority:** High\n- **Status:** Pending\n',
  '* Owner: Sam\n* Note: see the brief\n* Status: in progress\n',
  '- Priority: High\nStatus: Pending\n',
])('the overview %j is no task, and stays as it is', async (bullets) => {
  const overview = `## Overview\n\n${bullets}\n## Steps\n`;
  const project = open(`${overview}\n- [ ] Build the form\n`);
  expect(await shown(project, 'list')).toMatch(/1 ready.\nNext: P1-A1: Build the form/);
  expect(project.read()).toContain(overview);
});

test.each(['-[ ] Add sound', '[ ] Add sound\n  A beep will do.', '• [ ] Add sound', 'P1-A7: Add sound'])(
  'the mistyped task %j stays when the task above is archived, and so does its warning',
  async (typed) => {
    const project = await runAll(open(`- [x] a\n\nIts text.\n\n${typed}\n`), 'archive');
    expect([project.read().endsWith(`\n${typed}\n`), project.read('archive.md')]).toEqual([
      true,
      expect.stringMatching(/- \[x\] a\n\nIts text\.\n$/),
    ]);
    expect(await shown(project, 'list')).toMatch(/not read as a task.*Add sound/);
  },
);

test('a mistyped task is shown with no task, and the text after it stays with the task above', async () => {
  const project = open('- [ ] a\n-[ ] Add sound\n\nUse OAuth.\n\n- [ ] b\n');
  expect(await shown(project, 'list')).toMatch(/Next: P1-A1: a\n {2}Use OAuth\.\nP1-A2: b\n/);
  await runAll(project, 'complete P1-A1', 'archive');
  expect(await shown(project, 'list')).toMatch(/Next: P1-A2: b\nWarning: .*Add sound$/);
});

describe('a comment or footnote', () => {
  const ASIDES = [
    '<!-- parked -->',
    '<!--\n- [ ] Add sound\n\nA beep will do.\n-->',
    '[^1]: A footnote.',
    '[^long]: A footnote\n    that goes on.\n\n    And on.',
  ];

  test.each(ASIDES)('stays in the file when the task above is archived: %j', async (aside) => {
    for (const task of ['- [x] a\n\nIts text.', '### P1-A1: a\n\n- Status: done\n\nIts text.']) {
      const project = await runAll(open(`${task}\n\n${aside}\n\nMore of it.\n\n- [ ] b\n`), 'archive');
      expect(project.read()).toContain(`\n${aside}\n`);
      expect(project.read('archive.md')).toContain(`${task}\n\nMore of it.\n`);
      expect((await project.run(['list'])).lines.slice(1)).toEqual([expect.stringMatching(/^Next: P1-A\d: b$/)]);
    }
  });

  test.each(['  <!-- indented -->', '<!-- why --> Ask first.'])('such as %j goes with its task', async (text) => {
    const project = await runAll(open(`- [x] a\n${text}\n`), 'archive');
    expect([project.read().includes(text), project.read('archive.md').includes(text)]).toEqual([false, true]);
  });
});

describe('add', () => {
  const SOMEDAY = 'Do not start these.\n\n- [ ] b\n';
  const HELD = 'Do not start these.\n\n- P1-A1: b\n  - Status: on hold\n';
  /** The headings and titles, in the order of the file. */
  const outlineOf = (project) =>
    project
      .read()
      .match(/^#+ .*|^---$|(?<=^- \S+: |^- \[x\] ).*/gm)
      .join(' / ');

  test.each([
    [`- [ ] a\n\n## Someday\n${SOMEDAY}`, 'a / ## Someday / b / ## Added / x / y'],
    [`- [x] a\n\n## Someday\n${SOMEDAY.replace('\n- [ ]', '\n- [x]')}`, 'a / ## Someday / b / ## Added / x / y'],
    [`### Someday\n${HELD}`, '### Someday / b / ### Added / x / y'],
    [`## Someday\n${HELD.replace('- P1', '- [x] a\n$&')}`, '## Someday / a / b / ## Added / x / y'],
    [`## Now\nBe brief.\n- [x] a\n### Someday\n${HELD}`, '## Now / a / ### Someday / b / ### Added / x / y'],
    [`## Now\n- [ ] a\n\n---\n${SOMEDAY}\n---\n- [x] c\n`, '## Now / a / --- / b / --- / c / ### Added / x / y'],
    [
      `## P1: app\n- [ ] a\n### Someday\nDo not start these.\n#### Big\n- [ ] b\n#### Notes\n## P2: web\n`,
      '## P1: app / a / ### Someday / #### Big / b / #### Notes / ### Added / x / y / ## P2: web',
    ],
  ])('ends a heading whose text the next task lacks, in %j', async (text, outline) => {
    const project = open(`# Plan\n\nKeep it small.\n\n${text}`);
    const { token, lines } = await project.run(['add', 'x']);
    expect(lines[0]).toMatch(/is under the heading (Now > )?Added\.$/);
    await runAll(project, 'add y');
    expect(outlineOf(project)).toBe(`# Plan / ${outline}`);
    const whole = await shown(project, 'list', /P1-A\d/.exec(token)[0]);
    expect([whole.includes('Keep it small.'), whole.includes('Do not start')]).toEqual([true, false]);
  });

  test('takes the markers off the lines of a list that is piped in', async () => {
    const project = open('');
    const whole = ['-5 degrees', '1.5 litres', '*Bold* move', '[]string is slow', '# of users'];
    await project.run(['add', '-'], {
      input: ['- [ ] Alpha', '* Beta', '3. Gamma', '  + [x] Delta', ...whole].join('\n'),
    });
    expect((await project.tasks()).map(({ title }) => title)).toEqual([
      'Alpha',
      'Beta',
      'Gamma',
      '[x] Delta',
      ...whole,
    ]);
    expect((await project.run(['add', '-'], { input: '1) Beta' })).text).toBe('P1-A2 exists already: Beta');
    expect((await project.refuses(['add', '-'], 'USAGE', { input: '- New\n- [ ]\n' })).text).toContain('line 2');
  });

  test('uses that heading again after its tasks have been archived', async () => {
    const project = open(`- [ ] a\n\n## Someday\n${SOMEDAY}`);
    await runAll(project, 'add x', 'complete P1-A3', 'archive', 'add y');
    expect(outlineOf(project)).toBe('a / ## Someday / b / ## Added / y');
  });

  test('does not use a heading of that name which has text', async () => {
    const project = await runAll(open(`- [ ] a\n\n## Someday\n${SOMEDAY}\n## Added\nOnly with a ticket.\n`), 'add x');
    expect(outlineOf(project)).toBe('a / ## Someday / b / ## Added / x / ## Added');
    expect(await shown(project, 'list', 'P1-A3')).not.toContain('ticket');
  });

  test('writes that heading once for a batch, and not for --top', async () => {
    const project = await runAll(open(`- [ ] a\n\n## Someday\n${SOMEDAY}`), 'add --top w');
    expect(project.read()).not.toContain('Added');
    await project.run(['add', '-'], { input: 'x\ny\n' });
    expect(outlineOf(project)).toBe('w / a / ## Someday / b / ## Added / x / y');
  });

  test.each([
    ["the only task is held, under the file's title", `# Plan\n${HELD}`],
    ['a task that waits has that text too', `## Now\n${HELD}- P1-A2: c\n  - Note: Why? | ANSWER:\n`],
    ['the heading has no text', '- [ ] a\n\n## Later\n\n- [ ] b\n'],
    ['the next task has that text too', `- [x] a\n\n## Now\n${SOMEDAY}`],
  ])('writes no heading where %s', async (_, text) => {
    expect((await runAll(open(text), 'add x')).read()).not.toContain('Added');
  });
});
