// A notice counts as said only when it can have reached the agent itself, and then it is not said again.

import { describe, expect, test } from 'vitest';
import { below, inNote, startAgent, TASKS } from '../support/agent';
import { hoursAgo, Project, pilot } from '../support/project';

const TYPE = below('P1-A1', 'CSV');
const HEARD = 'active.md has changed.\nNew in the text of P1-A1:\n  CSV';

test('of four tool calls in parallel, one brings the notice, and one the age', async () => {
  const { project, inParallel } = await startAgent(TASKS, { project: pilot(), host: 'cursor' });
  project.change(...TYPE);
  const texts = (await inParallel(4)).join('\n');
  expect([texts.match(/CSV/g), texts.match(/AGE:STALE/g)]).toEqual([['CSV'], ['AGE:STALE']]);
});

test.each(['compact', 'resume'])('a cancellation before a %s comes with the start text', async (source) => {
  const { project, hook, tool } = await startAgent(TASKS, { project: new Project({ 'INTENT.md': 'A shed.' }) });
  project.change('TODO', 'cancelled').write({ 'INTENT.md': 'A barn.' });
  const text = await hook('SessionStart', { source });
  expect(text).toMatch(/P1-A1 is cancelled, so stop work on it[\s\S]*@@OK:LIST:NEXT:P1-A2@@/);
  expect([text.match(/A barn|Next:/g), await tool()]).toEqual([['A barn', 'Next:'], '']);
});

test('the start text stays within what hosts deliver, whatever the rule, the goal and the notice hold', async () => {
  const long = 'Some long text. '.repeat(999);
  const { project, hook } = await startAgent();
  project.write({ '.cursor/rules/tasks.mdc': long, 'INTENT.md': long });
  project.change(...below('P1-A1', long)).change(...inNote('P1-A1', long));
  const text = await hook('SessionStart');
  expect(text).toMatch(/^Some long text[\s\S]*The goal, from[\s\S]*has changed[\s\S]*@@OK:LIST:NEXT:P1-A1@@/);
  expect(text.length).toBeLessThan(9000);
});

test('a prompt brings the notice too', async () => {
  const { project, hook, tool } = await startAgent();
  project.change(...TYPE);
  expect(await hook('UserPromptSubmit')).toContain(`${HEARD}\nactive.md last changed`);
  expect(await tool()).toBe('');
});

test.each(['sessionStart', 'beforeSubmitPrompt'])(
  'Cursor may drop the text at %s, so the notice waits',
  async (name) => {
    const { project, hook, tool } = await startAgent(TASKS, { host: 'cursor' });
    project.change(...TYPE);
    expect(await hook(name)).not.toContain('has changed');
    expect(await tool()).toBe(HEARD);
  },
);

describe('Cursor may drop the text after a call that has failed', () => {
  async function start() {
    const agent = await startAgent(TASKS, { host: 'cursor' });
    const fail = (command, error_message) =>
      agent.hook('postToolUseFailure', { tool_input: { command }, error_message });
    return { ...agent, fail };
  }

  test('so the notice comes after a later call', async () => {
    const { project, fail, tool } = await start();
    project.change(...TYPE);
    expect([await fail('npm test'), await tool(), await tool()]).toEqual(['', HEARD, '']);
  });

  test('and that notice still knows what the failed calls have run, once', async () => {
    const { project, fail, tool } = await start();
    project.change(...below('P1-A3', 'CSV'));
    await tool();
    project.write({ 'active.md': TASKS });
    await fail('git stash && npm test');
    await fail(
      "npm run -s task:note -- P1-A1 'stashed' && npm test",
      (await project.run(['note', 'P1-A1', 'stashed'])).stdout,
    );
    expect(await tool()).toMatch(/^active.md has changed.\n.*gone:\n {2}text of P1-A3: CSV\nThe git command.*$/);
    project.change('stashed', '');
    expect(await tool()).toBe('active.md has changed.\nNo longer in the Note of P1-A1:\n  stashed');
  });

  test('and a failed git command that has changed nothing is not blamed for a later edit', async () => {
    const { project, fail, tool } = await start();
    project.change(...below('P1-A3', 'CSV'));
    await tool();
    await fail('git reset --hard nowhere');
    expect(await tool()).toBe('');
    project.write({ 'active.md': TASKS });
    expect(await tool()).toBe('');
  });

  test('so the age comes after a later call too', async () => {
    const { hook, tool } = await startAgent(TASKS, { project: pilot(), host: 'cursor' });
    expect([await hook('postToolUseFailure'), await tool()]).toEqual(['', expect.stringContaining('AGE:STALE')]);
  });
});

test.each([
  ['claude', { agent_id: 'sub' }],
  ['codex', { agent_id: 'sub' }],
  ['cursor', { parent_tool_call_id: 'call' }],
])('in %s, a subagent leaves the notice to its parent', async (host, mark) => {
  const { project, tool } = await startAgent(TASKS, { host });
  await tool(mark);
  project.change(...TYPE);
  expect([await tool(mark), await tool()]).toEqual(['', HEARD]);
});

describe('Gemini CLI', () => {
  const start = () => startAgent(TASKS, { host: 'gemini' });
  const SUBAGENT_RETURNS = { tool_name: 'invoke_agent' };

  test("discards the text after a tool's error, so the notice comes after a later call", async () => {
    const { project, tool } = await start();
    project.change(...TYPE);
    expect([await tool({ tool_response: { error: { message: 'no file' } } }), await tool()]).toEqual(['', HEARD]);
  });

  test("does not mark a subagent's calls, so the notice comes again, once, when a subagent returns", async () => {
    const { project, tool } = await start();
    project.change(...TYPE);
    expect([await tool(), await tool()]).toEqual([HEARD, '']);
    expect([await tool(SUBAGENT_RETURNS), await tool(SUBAGENT_RETURNS)]).toEqual([HEARD, '']);
  });

  test('gets only what is still so when a subagent returns', async () => {
    const { project, tool, command } = await start();
    for (const edit of [inNote('P1-A2', 'old news'), ['TODO', 'on hold'], ['on hold', 'TODO']]) {
      await command('list', 'P1-A2');
      project.change(...edit);
      await tool();
    }
    await command('complete', 'P1-A2');
    for (const words of ['do NOT', 'push']) {
      project.change(...inNote('P1-A1', words));
      await tool();
    }
    expect((await tool(SUBAGENT_RETURNS)).split('\n').slice(1)).toEqual([
      'P1-A1 is open. Its Status is:',
      '  TODO',
      'New in the Note of P1-A1:',
      '  do NOT push',
      'Next: P1-A1: Export (see `list P1-A1`)',
    ]);
  });

  test('gets nothing again from an earlier turn', async () => {
    const { project, hook, tool } = await start();
    project.change(...TYPE);
    await tool();
    expect(await hook('BeforeAgent')).not.toContain('CSV');
    expect(await tool(SUBAGENT_RETURNS)).toBe('');
  });
});

test.each([[undefined], ['UserPromptSubmit']])('STALE counts as said for 30 minutes (last event: %s)', async (name) => {
  const { project, hook, tool } = await startAgent(TASKS, { project: pilot() });
  const after = (minutes) => {
    project.env.TASK_NOW = hoursAgo(-minutes / 60).toISOString();
  };
  const said = name ? 20 : 0;
  after(said);
  if (name) expect(await hook(name)).toContain('AGE:STALE');
  after(said + 29);
  expect(await tool()).toBe('');
  after(said + 30);
  expect(await tool()).toContain('AGE:STALE');
});

test('with no temporary folder, the start and a prompt still have their text, and a tool call has none', async () => {
  const { project, hook, tool } = await startAgent();
  Object.assign(project.env, { TMPDIR: project.path('active.md'), TEMP: project.path('active.md') });
  expect(await hook('SessionStart')).toContain('@@OK:LIST:NEXT:P1-A1@@');
  project.change(...TYPE);
  expect([await hook('UserPromptSubmit'), await tool()]).toEqual([expect.stringMatching(/^active.md last/), '']);
});
