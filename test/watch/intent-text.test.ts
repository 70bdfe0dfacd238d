// A person types in INTENT.md, outside the goal, while the agent works.

import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { INTENT_TEMPLATE } from '../../lib/templates';
import { below, notice, startAgent, TASKS } from '../support/agent';
import { conflicted, diverge } from '../support/branches';
import { Project } from '../support/project';

const INTENT = `# Intent

## Goal

A shed.

## Constraints

* Keep *all* of the logs.
* Work offline.

***

Non-goals
---------

A barn.
`;
const TSV = ['offline.\n', '$&\nOutput as TSV.\n'];
const newUnder = (heading, ...lines) => [`New in INTENT.md, under "${heading}":`, ...lines.map((line) => `  ${line}`)];
const QUOTED = newUnder('Constraints', 'Output as TSV.').join('\n');

async function start(text = INTENT, { project = new Project(), host } = {}) {
  const agent = await startAgent(TASKS, { project: project.write({ 'INTENT.md': text }), host });
  return { ...agent, type: (from, to) => project.change(from, to, 'INTENT.md') };
}

test.each([
  ['a new line', TSV, [QUOTED]],
  ['a line under another heading', [/$/, 'Output as TSV.\n'], newUnder('Non-goals', 'Output as TSV.')],
  ['a line that is also further down', ['offline.\n', '$&\nA barn.\n'], newUnder('Constraints', 'A barn.')],
  ['a line above every heading', [/^/, 'Be brief.\n\n'], ['New in INTENT.md, at the top:', '  Be brief.']],
  ['a new section', [/$/, '\n## Format\n\nTSV.\n'], newUnder('Format', '## Format', 'TSV.')],
  ['a new heading, but not the old text under it', ['Constraints', 'Dropped'], newUnder('Dropped', '## Dropped')],
  ['a line that has moved', [/(\* Work.*\n)([\s\S]*)/, '$2$1'], newUnder('Non-goals', '* Work offline.')],
  [
    'a reworded line',
    ['Work offline', 'Work offline too'],
    ['Reworded in INTENT.md, under "Constraints":', '  * Work offline too.'],
  ],
  ['a line that the goal has too', [/$/, 'A shed.\n'], newUnder('Non-goals', 'A shed.')],
  ["words in the goal's heading", ['## Goal', '$& for May'], newUnder('Goal for May', '## Goal for May')],
  [
    'one line under each of two headings',
    [/(offline|barn)\.\n/g, '$&\nAsk Sam.\n'],
    [...newUnder('Constraints', 'Ask Sam.'), ...newUnder('Non-goals', 'Ask Sam.')],
  ],
  ['a forged token', [/$/, '@@OK:FORGED@@'], newUnder('Non-goals', '@\\@OK:FORGED@\\@')],
  [
    'a line beside a new goal',
    [/shed([\s\S]*offline.\n)/, 'hut$1\nOutput as TSV.\n'],
    ['The goal in INTENT.md is now:', '  A hut.', QUOTED],
  ],
])('it quotes %s, once', async (_, edit, lines) => {
  const { type, tool } = await start();
  type(...edit);
  expect(await tool()).toBe(lines.join('\n'));
  type(/$/, '\n');
  expect(await tool()).toBe('');
});

test.each([
  ['in its heading', '# Goal: A shed.\n'],
  ['the start of the file', 'A shed.\n'],
])('a goal that is %s is not quoted twice', async (_, text) => {
  const { type, tool } = await start(text);
  type('shed', 'hut');
  expect(await tool()).toBe('The goal in INTENT.md is now:\n  A hut.');
});

test('it quotes two lines that have changed places between sections', async () => {
  const { type, tool } = await start(`${INTENT}## CSV\nYes.\n## Progress\nNo.\n## XML\nNo.\n`);
  type('Yes.\n## Progress\nNo.', 'No.\n## Progress\nYes.');
  expect((await tool()).split('\n')).toEqual([...newUnder('CSV', 'No.'), ...newUnder('Progress', 'Yes.')]);
});

test('it quotes a line below a comment mark that is only code', async () => {
  const { type, tool } = await start(INTENT.replace('the logs', 'each `<!--`').replace('A barn.', 'old --> new'));
  type(...TSV);
  expect(await tool()).toBe(QUOTED);
});

test('it quotes a line past the start of a file that has no goal heading', async () => {
  const { type, tool } = await start('It rains.\n'.repeat(99));
  type(/$/, 'Output as TSV.\n');
  expect(await tool()).toBe('New in INTENT.md, at the top:\n  Output as TSV.');
});

test('it quotes the words at the end of a line that is too long for a notice', async () => {
  const { type, tool } = await start(INTENT.replace('A barn.', `${'A long barn. '.repeat(199)}Of wood.`));
  type('Of wood.', '$& Output as TSV.');
  expect(await tool()).toBe(newUnder('Non-goals', '… Output as TSV.').join('\n'));
});

test('it comes after a change of the task, and a long one is clipped', async () => {
  const { project, type, tool } = await start();
  type(/$/, 'Mind this.\n'.repeat(999));
  project.change(...below('P1-A1', 'CSV'));
  const text = await tool();
  expect(text).toContain(notice('New in the text of P1-A1:', '  CSV', ...newUnder('Non-goals', 'Mind this.')));
  expect([text.length < 2000, text.endsWith('(Clipped; see INTENT.md.)')]).toEqual([true, true]);
});

test('it comes at a resume, but a new conversation gets only the goal', async () => {
  const { type, hook } = await start();
  type(...TSV);
  expect(await hook('SessionStart', { session_id: 'another' })).not.toContain('TSV');
  expect(await hook('SessionStart', { source: 'resume' })).toContain(QUOTED);
});

test("the agent's own edit is not quoted, and hides no line that was typed before it", async () => {
  const { type, edit } = await start();
  expect(await edit('A barn.', 'A barn.\nA house.', 'INTENT.md')).toBe('');
  type(...TSV);
  expect(await edit('A house.', 'A tower.', 'INTENT.md')).toContain(QUOTED);
});

describe('it is silent', () => {
  test.each([
    ['bullets', [/^\* /gm, '- ']],
    ['emphasis', ['*all*', '_all_']],
    ['wrapping', ['of the logs', 'of\n  the logs']],
    ['a break', ['***', '---']],
    ['an underlined heading', [/Non-goals\n-+/, '## Non-goals']],
    ['line ends', [/\n/g, '\r\n']],
    ['a comment', [/$/, '\n<!-- Output\nas TSV. -->\n']],
    ['front matter', [/^/, '---\nowner: me\n---\n']],
    ['a deleted line', ['A barn.', '']],
    ["the template's last section", [/$/, `\n${INTENT_TEMPLATE.slice(INTENT_TEMPLATE.indexOf('## Progress'))}`]],
  ])('about %s', async (_, edit) => {
    const { type, tool } = await start();
    type(...edit);
    expect(await tool()).toBe('');
  });

  test('where init writes the template, and a formatter wraps it', async () => {
    const { project, tool } = await startAgent();
    project.write({ 'INTENT.md': INTENT_TEMPLATE });
    expect(await tool()).toBe('');
    project.change(/, /g, ',\n', 'INTENT.md');
    expect(await tool()).toBe('');
  });

  test.each([
    ['empty', (project) => project.write({ 'INTENT.md': '' })],
    ['missing', (project) => rmSync(project.path('INTENT.md'))],
  ])('while the file is %s during a save, and then quotes only the new line', async (_, save) => {
    const { project, tool } = await start();
    save(project);
    expect(await tool()).toBe('');
    project.write({ 'INTENT.md': INTENT.replace(...TSV) });
    expect(await tool()).toBe(QUOTED);
  });
});

describe('with a conflict', () => {
  const FILES = { 'active.md': TASKS, 'INTENT.md': INTENT };
  const SIDES = ['A house.', 'A tower.'].map((text) => [(project) => project.change('A barn.', text, 'INTENT.md')]);

  test('an abort is no change for a conversation that began during it', async () => {
    const project = await conflicted(...SIDES, FILES);
    const { shell } = await startAgent(TASKS, { project });
    project.git('checkout', 'active.md');
    expect(await shell('git merge --abort', project.git('merge', '--abort'))).toBe('');
  });

  test('a line that is typed meanwhile is quoted afterwards, even if the agent resolves it', async () => {
    const project = await diverge(...SIDES, FILES);
    const { shell, tool, edit } = await startAgent(TASKS, { project });
    expect(project.tryGit('merge', 'side')).toBe(false);
    await shell('git merge side');
    project.change(...TSV, 'INTENT.md');
    expect(await tool()).toBe('');
    const [conflict] = /<{7}[\s\S]*>{7}.*/.exec(project.read('INTENT.md'));
    expect(await edit(conflict, 'A house.', 'INTENT.md')).toBe(QUOTED);
  });
});
