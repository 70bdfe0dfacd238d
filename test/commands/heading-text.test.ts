// Text under a heading is for all the tasks under it, and stays in place. A title, a break and a label are headings too.

import { describe, expect, test } from 'vitest';
import { block, board } from '../support/history.mjs';
import { Project } from '../support/project';

const open = (text) => new Project({ 'active.md': text });
const paragraphs = (...parts) => open(`${board()}\n${parts.join('\n\n')}\n`);

/** Each open task's title and place, and the lines that are shown above and below its block. */
async function outline(project) {
  const rows = [];
  for (const { id, title, status } of await project.tasks()) {
    if (status !== 'TODO') continue;
    const [first, ...lines] = (await project.run(['list', id])).lines;
    const typed = lines.filter((line) => line && !/^(- P\d| {2}- (Status|Note|Dates):| {2}<!--)/.test(line));
    rows.push([title, /\(under .*\)/.exec(first) ?? [], typed.map((line) => line.trim())].flat().join(' '));
  }
  return rows;
}

test('the text of each heading is shown with the tasks under it, under its own label', async () => {
  const project = paragraphs(
    'Be careful.',
    '### Billing',
    'No refunds.',
    '- [ ] a',
    '---',
    'After May.',
    '- [ ] b',
    '- [ ] c',
    '### Search',
    '- [ ] d',
  );
  const app = 'For all tasks under "P1: app": Be careful.';
  const billing = `(under Billing) ${app} For all tasks under "Billing": No refunds.`;
  const afterBreak = `${billing} For all tasks under "---": After May.`;
  expect(await outline(project)).toEqual([
    `a ${billing}`,
    `b ${afterBreak}`,
    `c ${afterBreak}`,
    `d (under Search) ${app}`,
  ]);
  await project.run(['complete', 'P1-A2']);
  await project.run(['archive']);
  expect((await outline(project))[1]).toBe(`c ${afterBreak}`);
});

describe("text under the file's title", () => {
  const RULE = 'Do not touch the public API.';

  test.each([
    ['as init wrote it', (text) => text],
    ['wrapped anew', (text) => text.replace(/\n(?=To reorder)/, ' ').replace(/(type|whole) /g, '$1\n')],
  ])('is shown with each task, without the template %s', async (_, wrap) => {
    const project = new Project();
    await project.run(['init']);
    project.write({ 'INTENT.md': 'A shed.', 'active.md': `${wrap(project.read())}${RULE}\n\n- [ ] a\n- [ ] b\n` });
    await project.run(['list']);
    await project.run(['switch', 'other']);
    await project.run(['add', 'c']);
    expect(await outline(project)).toEqual(
      ['a', 'b', 'c'].map((title) => `${title} For all tasks under "Tasks": ${RULE}`),
    );
  });

  test('or in a file with no title, is shown without the front matter', async () => {
    expect(await outline(open(`---\nowner: ops\n---\n${RULE}\n\n- [ ] a\n`))).toEqual([`a For all tasks: ${RULE}`]);
  });
});

test("a first heading is the file's title only if no task is above it", async () => {
  expect(await outline(open('# Plan\n- [ ] P1-A1: a\n'))).toEqual([expect.not.stringContaining('under')]);
  expect((await open('- [ ] a\n\n# Part two\n\n- [ ] b\n').run(['list'])).text).toContain('b (under Part two)');
});

test("a heading's long text gets the room that a short one leaves", async () => {
  const long = 'Mind the roses. '.repeat(30).trim();
  const { text } = await paragraphs('Be brief.', '### Garden', long, '- [ ] a').run(['list']);
  expect([text.includes(long), text.includes('Clipped')]).toEqual([true, false]);
});

describe('a label', () => {
  test.each([
    ['**Staging:**', '**Production:**'],
    ['**Staging**:', 'Production：'],
    ['**Staging**', '__Production__'],
  ])('such as %j holds the tasks up to the next one, even after its own have gone', async (staging, production) => {
    const project = paragraphs(staging, '- [ ] a', production, '- [ ] b', '- [ ] c');
    const rest = ['b (under Production)', 'c (under Production)'];
    expect(await outline(project)).toEqual(['a (under Staging)', ...rest]);
    await project.run(['complete', 'P1-A1']);
    await project.run(['archive']);
    expect(await outline(project)).toEqual(rest);
    expect(project.read()).toContain(`${staging}\n<!-- label -->\n\n${production}\n\n- P1-A2`);
    project.change('<!-- label -->', '\n$&\n\n- [ ] d');
    expect(await outline(project)).toEqual(['d (under Staging)', ...rest]);
  });

  test('does not become text of the task above when its last task moves to the top', async () => {
    const project = paragraphs('- [ ] a', 'Later:', '- [ ] b');
    await project.run(['add', '--top', 'b']);
    expect(await outline(project)).toEqual(['b', 'a']);
  });

  test('needs no blank lines in a plain checklist, and outlives the task above it', async () => {
    const project = open(
      'Staging:\n- [ ] a\nAsk first.\n- [x] b\nProduction:\n- [ ] c\nMind DNS.\n- [x] d\n---\n- [ ] e\n',
    );
    const expected = ['a (under Staging) Ask first.', 'c (under Production) Mind DNS.', 'e'];
    expect(await outline(project)).toEqual(expected);
    await project.run(['archive']);
    expect(await outline(project)).toEqual(expected);
  });

  test('ends a task that is a heading', async () => {
    const project = paragraphs('### P1-A1: a', 'Steps:', '- Status: TODO', 'Later:', '### P1-A2: b');
    expect((await project.run(['list'])).lines.slice(1)).toEqual([
      'Next: P1-A1: a',
      '  Steps:',
      'P1-A2: b (under Later)',
    ]);
  });

  test.each([
    '**Ask first**',
    'Run these:\n\n    make',
    'Wait for Sam.\nThen do this:',
    'Do not start on this one before you have read what Sam wrote about it:',
  ])('is not %j, which is the text of the task above', async (text) => {
    expect(await outline(paragraphs('- [ ] a', text, '- [ ] b'))).toEqual([`a ${text.replace(/\s+/g, ' ')}`, 'b']);
  });

  test('is a bold line with the comment below it, although the first task has no bold label', async () => {
    expect(await outline(paragraphs('- [ ] a', '**Later**\n<!-- label -->', '- [ ] b'))).toEqual([
      'a',
      'b (under Later)',
    ]);
  });

  test("is made of a heading's last line, where add gives that heading its first task", async () => {
    const project = paragraphs('Bugs:');
    await project.run(['add', 'a']);
    expect([await outline(project), project.read().includes('label -->')]).toEqual([['a (under Bugs)'], false]);
  });

  test('is no bold sentence', async () => {
    expect(await outline(paragraphs('**Never push.**', '- [ ] a', '**Ask first**', '- [ ] b'))).toEqual([
      'a For all tasks under "P1: app": **Never push.** **Ask first**',
      'b For all tasks under "P1: app": **Never push.**',
    ]);
  });

  test("is not made of a task's last line by add or archive", async () => {
    const project = paragraphs('**Now**', '- [ ] a', '**Ask first**');
    await project.run(['add', 'b']);
    project.change(/$/, '\nCheck this:\n');
    await project.run(['add', 'c']);
    expect(await outline(project)).toEqual([
      'a (under Now) **Ask first**',
      'b (under Now) Check this:',
      'c (under Now)',
    ]);
    await project.change(/TODO/g, 'done').run(['archive']);
    expect((await project.run(['list', 'P1-A2'])).text).toContain('Check this:');
  });
});

test('an underlined heading parts a bullet from the tasks, as any other heading does', async () => {
  const { text } = await open(`${board(block('P1-A1', 'One'))}\nNotes\n-----\n\n- an idea\n`).run(['list']);
  expect(text.split('\n').slice(1)).toEqual([
    'Next: P1-A1: One',
    'Text under a heading with no task is not shown: "Notes" (line 16).',
  ]);
});

test('a sentence right above a break is text, not an underlined heading', async () => {
  const project = paragraphs('- [ ] a', 'Do not delete CNAME.\n---', '- [ ] b');
  expect(await outline(project)).toEqual(['a Do not delete CNAME.', 'b']);
});

test('add says where the new task is under the text of a break', async () => {
  const project = paragraphs('- [x] P1-A1: a', '---', 'These are risky.', '- P1-A2: b');
  expect((await project.run(['add', 'c'])).lines).toEqual([
    'P1-A3 is under the `---` at line 13, whose text is for it too.',
  ]);
});

test('a change that would make a heading part of a task is refused', async () => {
  const project = paragraphs('### P1-A1: a', '- [x] b', '#### Later', '- P1-A2: c');
  expect((await project.refuses(['archive'], 'FILE:13')).text).toContain('heading');
});

test.each([[['list']], [['complete', 'P1-A1']], [['note', 'P1-A1', 'x']], [['add', 'x']], [['switch', 'app']]])(
  '%j warns of a list at once, where it gives a pasted plan its ids',
  async (args) => {
    const plan = '### Phase 1\n\n1. Back up the database\n\n### Phase 2\n\n- [ ] Run the migration\n';
    const project = open(`${board(block('P1-A1', 'One'))}\n${plan}`);
    expect((await project.run(args)).text).toMatch(/Warning: line 18: not read as a task.*1. Back up the database/);
    expect((await project.run(['list'])).text).not.toContain('Warning');
  },
);

describe('a heading that has text but no task', () => {
  const TASKS = `${board(block('P1-A1', 'One'))}\n## Rules\n\nNever push to main.\n\n## Empty\n\n---\nOld text.\n`;

  test.each([[['list']], [['list', 'all']], [['handoff']]])('is named by %j, without its text', async (args) => {
    const { lines, text } = await open(TASKS).run(args);
    expect(lines).toContain('Text under a heading with no task is not shown: "Rules" (line 16), "---" (line 22).');
    expect(text).not.toMatch(/Never push|Old text/);
  });

  test('does not keep the queue from being empty', async () => {
    expect((await open(TASKS).run(['complete', 'P1-A1'])).lines).toEqual(['No task is left to do.']);
  });

  test.each([
    ["a project's", `${board(block('P1-A1', 'One'))}\n## P2: web\n\nNever push.\n`],
    ["the file's title, before the first task", '# Tasks\n\nNever push.\n'],
    ['one with only finished tasks', '## Setup\n\nNever push.\n\n- [x] a\n'],
  ])('is not %s', async (_, text) => {
    expect((await open(text).run(['list'])).text).not.toContain('not shown');
  });
});
