// INTENT.md changes while the agent works. The agent is told to read it again, and only the goal is quoted.

import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BY_GIT, below, inNote, newGoal, notice, READ_INTENT, startAgent, TASKS } from '../support/agent';
import { conflicted, diverge } from '../support/branches';
import { Project, repository } from '../support/project';

const INTENT = `# Intent

## Goal

A shed.

## Constraints

* Keep *all* of the logs.
* Work offline.

## Scope

Out of scope:

- A barn
`;
const TSV = ['offline.\n', '$&\nOutput as TSV.\n'];

async function start(text = INTENT, { project = new Project(), host } = {}) {
  const agent = await startAgent(TASKS, { project: project.write({ 'INTENT.md': text }), host });
  return { ...agent, type: (from, to) => project.change(from, to, 'INTENT.md') };
}

test.each([
  ['a line that needs its context', [/$/, '- Currency conversion\n']],
  ['a rewording', ['Work offline', 'Work online']],
  ['a deletion', ['* Work offline.\n', '']],
  ['a move', [/(\* Work.*\n)([\s\S]*)/, '$2$1']],
  ['a renamed heading', ['Constraints', 'Dropped']],
  ["a formatter's work", ['*all*', '_all_']],
  ["a formatter's work in the goal", ['A shed', 'A\nshed']],
  ['a blank line', [/$/, '\n']],
  ['a comment', [/$/, '\n<!-- Output as TSV. -->\n']],
  ['front matter', [/^/, '---\nowner: me\n---\n']],
])('%s gives one line, once', async (_, edit) => {
  const { type, tool } = await start();
  type(...edit);
  expect([await tool(), await tool()]).toEqual([READ_INTENT, '']);
});

test.each([
  ['one key for another', `ghp_${'a1B2'.repeat(9)}\n`, ['a1B2', 'c3D4']],
  ['text below a private key that has no end', `-----BEGIN ${'PRIVATE'} KEY-----\n${'a1B2'.repeat(16)}\n`, [/$/, 'No']],
])('a change is noticed where the saved text hides it: %s', async (_, key, edit) => {
  const { type, tool } = await start(INTENT + key);
  type(...edit);
  expect(await tool()).toBe(READ_INTENT);
});

test('a new file gives the line too', async () => {
  const { project, tool } = await startAgent();
  project.write({ 'INTENT.md': INTENT });
  expect(await tool()).toBe(newGoal('A shed.'));
});

test('the line comes first, however much has changed in active.md', async () => {
  const { project, type, tool } = await start();
  type(...TSV).change(...below('P1-A1', 'Mind this.\n'.repeat(999)));
  project.change(...inNote('P1-A1', 'Stop. '.repeat(999))).change('TODO', 'on hold');
  const text = await tool();
  expect([text.startsWith(`${READ_INTENT}\n${notice('P1-A1 is held')}`), text.length < 1800]).toEqual([true, true]);
});

test('the line comes at a prompt and at a resume, but not in a new conversation', async () => {
  const { type, hook } = await start();
  type(...TSV);
  expect(await hook('SessionStart', { session_id: 'another' })).not.toContain('has changed');
  expect(await hook('SessionStart', { source: 'resume' })).toContain(READ_INTENT);
  type('TSV', 'CSV');
  expect(await hook('UserPromptSubmit')).toContain(READ_INTENT);
});

test('in Gemini CLI, the line is repeated once when a subagent returns', async () => {
  const { type, tool } = await start(INTENT, { host: 'gemini' });
  for (const edit of [TSV, ['TSV', 'CSV']]) {
    type(...edit);
    expect(await tool()).toBe(READ_INTENT);
  }
  const afterSubagent = () => tool({ tool_name: 'invoke_agent' });
  expect([await afterSubagent(), await afterSubagent()]).toEqual([READ_INTENT, '']);
});

describe('the goal is quoted', () => {
  test.each([
    ['under its heading', INTENT],
    ['in its heading', '# Goal: A shed.\n'],
    ['the start of the file', 'A shed.\n'],
  ])('once, where it is %s', async (_, text) => {
    const { type, tool } = await start(text);
    type('shed', 'hut');
    expect([await tool(), await tool()]).toEqual([newGoal('A hut.'), '']);
  });

  test('while active.md cannot be read', async () => {
    const { type, tool } = await start();
    type('shed', 'hut').write({ 'active.md': '```' });
    expect(await tool()).toBe(newGoal('A hut.'));
  });

  test('only if the change is in the part that is sent', async () => {
    const long = 'A long shed. '.repeat(99);
    const { type, tool } = await start(INTENT.replace('A shed.', long));
    type('## Constraints', 'No windows.\n\n$&');
    expect(await tool()).toBe(READ_INTENT);
    type('shed', 'barn');
    expect(await tool()).toBe(newGoal(`${long.replace('shed', 'barn').slice(0, 599)}…`));
  });

  // With the spaces that join them, 300 of these lines are sent.
  test.each([
    [300, newGoal(`${'x '.repeat(299)}y…`)],
    [301, READ_INTENT],
  ])('only as far as it is sent, where it is the start of the file (line %i)', async (line, said) => {
    const { project, tool } = await start('x\n'.repeat(400));
    project.write({ 'INTENT.md': `${'x\n'.repeat(line - 1)}y\n${'x\n'.repeat(400 - line)}` });
    expect(await tool()).toBe(said);
  });
});

describe("the agent's own change", () => {
  test('is not reported if it is an edit, unless something was typed before it', async () => {
    const { type, edit } = await start();
    expect(await edit('A barn', 'A house', 'INTENT.md')).toBe('');
    type(...TSV);
    expect(await edit('A house', 'A tower', 'INTENT.md')).toBe(READ_INTENT);
  });

  test('is reported if it writes the whole file, since that may have overwritten an edit', async () => {
    const { project, type, tool } = await start();
    type(...TSV);
    const tool_input = { file_path: project.path('INTENT.md'), content: project.read('INTENT.md') };
    expect(await tool({ tool_name: 'Write', tool_input })).toBe(READ_INTENT);
  });
});

describe('it is silent', () => {
  test.each([
    ['CRLF', INTENT.replaceAll('\n', '\r\n')],
    ['no last line end', INTENT.trimEnd()],
    ['the same text', INTENT],
  ])('about a save with %s', async (_, text) => {
    const { project, tool } = await start();
    project.write({ 'INTENT.md': text });
    expect(await tool()).toBe('');
  });

  test.each([
    ['empty', (project) => project.write({ 'INTENT.md': '' })],
    ['missing', (project) => rmSync(project.path('INTENT.md'))],
  ])('while the file is %s during a save, and then compares it with the earlier text', async (_, save) => {
    const { project, tool, edit } = await start();
    const saveAs = async (text) => {
      save(project);
      expect(await tool()).toBe('');
      project.write({ 'INTENT.md': text });
    };
    await saveAs(INTENT);
    expect(await tool()).toBe('');
    await saveAs(INTENT);
    expect(await edit('A barn', 'A house', 'INTENT.md')).toBe('');
    await saveAs(INTENT.replace('shed', 'hut'));
    expect(await tool()).toBe(newGoal('A hut.'));
  });

  test('after a git command, in a project that has no INTENT.md', async () => {
    const project = repository().commit({ 'active.md': TASKS });
    const { shell } = await startAgent(TASKS, { project });
    expect(await shell('git reset --hard', project.git('reset', '--hard'))).toBe('');
  });
});

describe('after git', () => {
  const startInGit = () => start(INTENT, { project: repository().commit({ 'active.md': TASKS, 'INTENT.md': INTENT }) });

  test.each(
    ['git stash', 'git reset --hard', 'git stash && git clean -fd'].flatMap((line) => [
      [line, 'brings back a revoked rule', ['* Work offline.\n', '']],
      [line, 'takes a new rule', TSV],
    ]),
  )('where %j %s, it only says that git may have changed the file', async (line, _, edit) => {
    const { project, type, tool, shell } = await startInGit();
    type(...edit);
    await tool();
    expect(await shell(line, project.sh(line))).toBe(`${READ_INTENT}\n${BY_GIT}`);
  });

  test('a command that cannot discard anything is not mentioned', async () => {
    const { project, type, shell } = await startInGit();
    type(...TSV);
    expect(await shell('git checkout -b work', project.git('checkout', '-b', 'work'))).toBe(READ_INTENT);
  });

  test('a file that git has removed has changed', async () => {
    const project = repository().commit({ 'active.md': TASKS });
    const { shell } = await start('## Goal\n\n## Rules\n\nWork offline.\n', { project });
    expect(await shell('git clean -f', project.git('clean', '-f'))).toBe(`${READ_INTENT}\n${BY_GIT}`);
  });
});

describe('with a conflict', () => {
  const FILES = { 'active.md': TASKS, 'INTENT.md': INTENT };
  const SIDES = ['A house', 'A tower'].map((text) => [(project) => project.change('A barn', text, 'INTENT.md')]);

  test('an abort is a change for a conversation that began during it', async () => {
    const project = await conflicted(...SIDES, FILES);
    const { shell } = await startAgent(TASKS, { project });
    project.git('checkout', 'active.md');
    expect(await shell('git merge --abort', project.git('merge', '--abort'))).toBe(`${READ_INTENT}\n${BY_GIT}`);
  });

  test("a line that is typed meanwhile is reported at once, and the agent's resolution is not", async () => {
    const project = await diverge(...SIDES, FILES);
    const { shell, tool, edit } = await startAgent(TASKS, { project });
    expect(project.tryGit('merge', 'side')).toBe(false);
    await shell('git merge side');
    project.change(...TSV, 'INTENT.md');
    expect(await tool()).toBe(READ_INTENT);
    const [conflict] = /<{7}[\s\S]*>{7}.*/.exec(project.read('INTENT.md'));
    expect(await edit(conflict, '- A house', 'INTENT.md')).toBe('');
  });
});
