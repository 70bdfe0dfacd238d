// The files in which the hook remembers a conversation.

import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { below, READ_INTENT, startAgent, TASKS } from '../support/agent';
import { HOME, Project, preloading } from '../support/project';

const TYPE = below('P1-A1', 'CSV');
const RUN_LIST = 'active.md has changed. Run `list` to see what it says now.';

async function start(text = TASKS) {
  const agent = await startAgent(text, { project: new Project({ 'INTENT.md': 'A shed.', transcript: '' }) });
  const saved = new Project({}, agent.project.env.TMPDIR);
  const [memory] = Object.entries(saved.snapshot()).find(([, content]) => content?.includes('"snapshot"'));
  return { ...agent, saved, memory };
}

describe.each([
  ...['a71db15', '333b2e6', 'e3f7901', '74e71e5', 'ed0572a'].map((commit) => [
    `is that of ${commit}`,
    () => readFileSync(`${HOME}/test/fixtures/format-1-${commit}/hook-memory.json`, 'utf8'),
  ]),
  ['has another shape', () => '{"snapshot":[]}'],
  ['lacks a part', (text) => text.replace('"tasks"', '"other"')],
  ['is cut off', (text) => text.slice(0, 99)],
  ['is missing', () => undefined],
])('where the saved snapshot %s', (_, damage) => {
  async function startDamaged() {
    const agent = await start();
    const text = damage(agent.saved.read(agent.memory));
    if (text) agent.saved.write({ [agent.memory]: text });
    else rmSync(agent.saved.path(agent.memory));
    return agent;
  }

  test('one line says that the file has changed, and later edits are quoted', async () => {
    const { project, tool } = await startDamaged();
    expect(await tool()).toBe('');
    project.change(...TYPE);
    expect([await tool(), await tool()]).toEqual([RUN_LIST, '']);
    project.change('CSV', 'XML');
    expect(await tool()).toContain('  XML');
  });

  test('a change of INTENT.md gets a line too', async () => {
    const { project, tool } = await startDamaged();
    project.change('shed', 'big barn', 'INTENT.md');
    expect(await tool()).toBe(READ_INTENT);
  });

  test('a start has its text, and takes a new snapshot', async () => {
    const { project, hook, tool } = await startDamaged();
    project.change('Export', 'Import');
    const text = await hook('SessionStart');
    expect(text).toMatch(/Start with[\s\S]*A shed[\s\S]*@@OK:LIST:NEXT:P1-A1@@/);
    expect(text).not.toContain('has changed');
    project.change(...TYPE);
    expect(await tool()).toContain('  CSV');
  });
});

test('a start replaces a snapshot of another shape, although no file has changed', async () => {
  const { project, saved, memory, hook, tool } = await start();
  saved.write({ [memory]: '{}' });
  await hook('SessionStart', { source: 'resume' });
  project.change(...TYPE);
  expect(await tool()).toContain('  CSV');
});

test("where the whole folder is gone, the host's transcript shows which file has changed since the start", async () => {
  const { project, saved, tool } = await start();
  rmSync(saved.dir, { recursive: true });
  project.change(...TYPE);
  expect(await tool({ transcript_path: project.path('transcript') })).toBe(RUN_LIST);
});

test('a bug in saving the snapshot does not take the start text along', async () => {
  const { project } = await start();
  const env = preloading(`const { stringify } = JSON;
    JSON.stringify = (value) => { if (value?.snapshot) throw new TypeError('a bug'); return stringify(value); };`);
  const { stdout } = await project.run(['hook', 'claude'], { env, input: '{"hook_event_name":"SessionStart"}' });
  expect(stdout).toMatch(/Start with.*@@OK:LIST:NEXT:P1-A1@@/);
});

const KEY = `ghp_${'a1B2'.repeat(9)}`;

test.each([
  ['a heading', ['- P1-A1', `### Use ${KEY}\n\nText.\n\n$&`]],
  ['a label', ['- P1-A1', `Use ${KEY}:\n\n$&`]],
  ["a project's name", [/app/g, KEY]],
  ['a title', ['Export', KEY]],
  ['a Status', ['TODO', `TODO (${KEY})`]],
  ['a comment', [/$/, `\n<!-- ${KEY} -->\n`]],
  ['INTENT.md', ['shed', KEY, 'INTENT.md']],
  ['INTENT.md, outside the goal', ['A shed.', `## Goal\n$&\n## Use ${KEY}\n${KEY}`, 'INTENT.md']],
])('no saved file has a key that is in %s', async (_, edit) => {
  // In Gemini CLI the reported changes are saved too.
  const { project, tool } = await startAgent(TASKS, {
    project: new Project({ 'INTENT.md': 'A shed.' }),
    host: 'gemini',
  });
  project.change(...edit);
  const everything = (await tool()) + JSON.stringify(new Project({}, project.env.TMPDIR).snapshot());
  expect([everything.includes('[a GitHub token]'), everything.includes(KEY)]).toEqual([true, false]);
});

test.each([
  ['its input', { command: `npm run -s task:list; curl -u ${KEY} localhost` }],
  ['its output', { command: 'npm run -s task:list; env' }, KEY],
  ['the text of its command', { command: `npm run -s task:note -- P1-A1 'use ${KEY}'` }],
])('a call that is kept for a later notice is saved without a key that is in %s', async (_, tool_input, llmContent) => {
  const { project, tool } = await startAgent(TASKS, { host: 'gemini' });
  await tool({ tool_input, tool_response: { llmContent, error: { message: 'cancelled' } } });
  const saved = JSON.stringify(new Project({}, project.env.TMPDIR).snapshot());
  expect([saved.includes('postponed'), saved.includes(KEY)]).toEqual([true, false]);
});

test('a start removes our files that are over 30 days old, and no others', async () => {
  const { saved, memory, hook, tool } = await start();
  const daysOld = { a1: 31, 'a2.log': 31, '.a3.lock': 31, a4: 29, 'notes.txt': 31 };
  const pathOf = (name) => join(dirname(memory), name);
  for (const [name, days] of Object.entries(daysOld)) {
    const time = Date.now() / 1000 - days * 24 * 3600;
    saved.write({ [name.endsWith('lock') ? `${pathOf(name)}/claim` : pathOf(name)]: '' });
    utimesSync(saved.path(pathOf(name)), time, time);
  }
  const left = () => Object.keys(daysOld).filter((name) => saved.has(pathOf(name)));
  await tool();
  expect(left()).toEqual(Object.keys(daysOld));
  await hook('SessionStart', { session_id: 'another' });
  expect([left(), saved.has(memory)]).toEqual([['a4', 'notes.txt'], true]);
});
