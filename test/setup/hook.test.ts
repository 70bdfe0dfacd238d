import { mkdirSync, readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { block, board } from '../support/history.mjs';
import { fakeGit, hoursAgo, mapInTurn, POSIX, Project, pilot, repository, scratch } from '../support/project';

const TASKS = board(block('P1-A1', 'One'));
const SENTENCE = 'INTENT.md last changed 3.2 hours and 6 commits ago.';
const AGE = `${SENTENCE}\n@@OK:AGE:STALE:3.2h:6c@@`;

function stale(project = pilot().write({ 'active.md': TASKS }, 0)) {
  Object.assign(project.env, { TMPDIR: scratch() }, { TEMP: project.env.TMPDIR });
  return project;
}

/** The text that the agent gets, after checking that the reply has the host's shape and no other key. */
async function hook(project, host, name, { event, ...options } = {}) {
  const input = JSON.stringify({
    hook_event_name: name,
    [host === 'cursor' ? 'conversation_id' : 'session_id']: 'abc',
    ...event,
  });
  const { stdout } = await project.run(['hook', host], { input, ...options });
  if (!stdout) return '';
  const reply = JSON.parse(stdout);
  const text = reply.additional_context ?? reply.hookSpecificOutput.additionalContext;
  expect(reply).toEqual(
    host === 'cursor'
      ? { additional_context: text, ...(name === 'beforeSubmitPrompt' && { continue: true }) }
      : { hookSpecificOutput: { hookEventName: name, additionalContext: text } },
  );
  return text;
}

test.each([
  ['claude', 'SessionStart', 'UserPromptSubmit', 'PostToolUse'],
  ['claude', 'SessionStart', 'UserPromptSubmit', 'PostToolUseFailure'],
  ['codex', 'SessionStart', 'UserPromptSubmit', 'PostToolUse'],
  ['gemini', 'SessionStart', 'BeforeAgent', 'AfterTool'],
  ['cursor', 'sessionStart', 'beforeSubmitPrompt', 'postToolUse'],
])('%s: %s, %s, %s', async (host, start, prompt, tool) => {
  const project = stale().write({ '.cursor/rules/tasks.mdc': '---\r\nalwaysApply: true\r\n---\r\nMy rule.\r\n' });
  const before = project.snapshot();
  expect(await hook(project, host, start)).toBe(
    `${host === 'cursor' ? '' : 'My rule.\n\n'}${(await project.run(['list'])).stdout}\n${AGE}`,
  );
  expect(await mapInTurn([prompt, tool, tool, 'Stop', 'constructor'], (name) => hook(project, host, name))).toEqual([
    AGE,
    // The prompt has just said STALE, but Cursor may have dropped that text.
    host === 'cursor' ? AGE : '',
    '',
    '',
    '',
  ]);
  expect(project.snapshot()).toEqual(before);
});

test('a four-hour turn is cued within 5 minutes of going stale, then every 30, until the file is updated', async () => {
  const project = stale(repository().commit({ 'INTENT.md': 'x' }, 4.04).work(4));
  const cued = [];
  for (let minute = 0; minute < 240; minute++) {
    const hours = 4 - minute / 60;
    if (minute === 200) project.commit({ 'INTENT.md': 'y' }, hours);
    const text = await hook(project, 'codex', 'PostToolUse', { env: { TASK_NOW: hoursAgo(hours).toISOString() } });
    if (text.includes('last changed')) cued.push(minute);
  }
  // The printed age reaches 2.0 hours at minute 114.6.
  expect(cued).toEqual([115, 145, 175]);
});

test('an intent file that the settings do not watch has its age, but cues nothing after a tool call', async () => {
  const watch = { 'INTENT.md': false, 'active.md': false };
  const project = stale().write({ 'package.json': { signalTask: { watch } } });
  expect(await mapInTurn(['UserPromptSubmit', 'PostToolUse'], (name) => hook(project, 'codex', name))).toEqual([
    AGE,
    '',
  ]);
});

test.runIf(POSIX)('between looks no process starts', async () => {
  const project = stale();
  await hook(project, 'codex', 'PostToolUse', { env: fakeGit('exit 1') });
  expect(await hook(project, 'codex', 'PostToolUse', { env: fakeGit(`touch '${project.path('started')}'`) })).toBe('');
  expect(project.has('started')).toBe(false);
});

test('each conversation and subagent has its own pause, and its id is never a path', async () => {
  const project = stale();
  const events = [
    { session_id: '../../x' },
    { session_id: 'a/\0'.repeat(999) },
    { session_id: { a: 1 } },
    {},
    { agent_id: 'sub' },
  ];
  expect(await mapInTurn([...events, ...events], (event) => hook(project, 'claude', 'PostToolUse', { event }))).toEqual(
    [...events.map(() => AGE), ...events.map(() => '')],
  );
  expect(
    readdirSync(project.env.TMPDIR, { recursive: true }).filter(
      (name) => !/^signal-task-\w+([\\/][0-9a-f]+)?$/.test(name),
    ),
  ).toEqual([]);
});

test("Claude Code's hook finds the project from anywhere, and follows a worktree", async () => {
  const project = stale();
  const env = { CLAUDE_PROJECT_DIR: project.dir };
  expect(await hook(new Project({ 'active.md': '# Other' }), 'claude', 'UserPromptSubmit', { env })).toBe(AGE);
  const worktree = new Project();
  project.git('worktree', 'add', '-q', worktree.dir);
  expect(
    await hook(worktree.commit({ 'active.md': TASKS, 'INTENT.md': 'new' }), 'claude', 'UserPromptSubmit', { env }),
  ).toContain('FRESH');
});

describe("Cursor, which runs Claude Code's hooks with events of its own,", () => {
  const EVENTS = ['sessionStart', 'beforeSubmitPrompt', 'postToolUse'];
  const replies = (project, host) =>
    mapInTurn(EVENTS, async (name) => {
      const input = JSON.stringify({ hook_event_name: name, conversation_id: 'abc', cursor_version: '2' });
      return (await project.run(['hook', host], { input, env: { CLAUDE_PROJECT_DIR: project.dir } })).stdout;
    });
  const SPOKEN = expect.stringMatching(/"additional_context":".*@@OK:AGE:STALE/);

  test('gets from them what its own hook would say', async () => {
    const project = stale();
    await project.run(['init', 'claude']);
    const borrowed = await replies(project, 'claude');
    expect(borrowed).toEqual([SPOKEN, SPOKEN, SPOKEN]);
    expect(borrowed).toEqual(await replies(project, 'cursor'));
  });

  test('gets nothing twice once its own hook is wired', async () => {
    const project = stale();
    await project.run(['init', 'claude', 'cursor']);
    expect(await replies(project, 'claude')).toEqual(['', '', '']);
    expect(await replies(project, 'cursor')).toEqual([SPOKEN, SPOKEN, SPOKEN]);
  });

  test.each([
    [{ hooks: { sessionStart: [{ command: 'signal-task hook cursor' }], postToolUse: [{ command: 'lint' }] } }, ''],
    ['{ broken', SPOKEN],
  ])('with the settings %j, gets the events that they leave out', async (settings, atStart) => {
    expect(await replies(stale().write({ '.cursor/hooks.json': settings }), 'claude')).toEqual([
      atStart,
      SPOKEN,
      SPOKEN,
    ]);
  });
});

test('Copilot CLI, which runs the hooks of Claude Code, finds the text at the top of the reply', async () => {
  const input = '{"hook_event_name":"UserPromptSubmit"}';
  const { stdout } = await stale().run(['hook', 'claude'], { input, env: { COPILOT_CLI: '1' } });
  expect(JSON.parse(stdout).additionalContext).toBe(AGE);
});

test('an event that comes in parts is answered as soon as it is whole', async () => {
  const input = ['{"tool_input":{}', ',"hook_event_name":"UserPromptSubmit"}\n', 'never read'];
  expect((await stale().run(['hook', 'codex'], { input })).stdout).toContain('@@OK:AGE:STALE');
});

test('an event is answered although the host keeps the pipe open', async () => {
  const { child, done } = stale().start(['hook', 'codex']);
  child.stdin.write('{"hook_event_name":"UserPromptSubmit"}');
  expect((await done()).stdout).toContain('@@OK:AGE:STALE');
});

test('a long edited rule leaves room for the list and the age', async () => {
  const project = stale().write({ '.cursor/rules/tasks.mdc': 'My rule. '.repeat(5000) });
  const text = await hook(project, 'codex', 'SessionStart');
  expect(text.length).toBeLessThan(9000);
  expect(text.endsWith(`@@OK:LIST:NEXT:P1-A1@@\n\n${AGE}`)).toBe(true);
});

test.runIf(POSIX)("no stamp is written into another user's folder", async () => {
  const user = process.getuid() + 1;
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(user);
  onTestFinished(() => getuid.mockRestore());
  const project = stale();
  const folder = `${project.env.TMPDIR}/signal-task-${user}`;
  mkdirSync(folder);
  expect([await hook(project, 'codex', 'PostToolUse'), readdirSync(folder)]).toEqual(['', []]);
});

describe('it exits 0', () => {
  test('on any input or argument', async () => {
    const project = stale();
    for (const input of ['', 'null', '[]', '"x"', '{', '\0\xff', '{"hook_event_name":7}'])
      expect((await project.run(['hook', 'claude'], { input })).stdout).toBe('');
    for (const args of [[], ['vim'], ['claude', '--x', 'y']])
      expect((await project.run(['hook', ...args])).stdout).toBe('');
    expect((await project.start(['hook', 'claude']).done()).stdout, 'with the pipe left open').toBe('');
    expect(await hook(project, 'claude', 'PostToolUse', { event: { tool_response: 'x'.repeat(5e6) } })).toBe(AGE);
  });

  test('and delivers an error as text, except after a tool', async () => {
    expect(await hook(stale().write({ 'active.md': '```' }, 0), 'codex', 'SessionStart')).toMatch(
      /Start with[\s\S]*@@ERR:FILE:1@@\n\nINTENT.md last changed/,
    );
    expect(await hook(stale(repository()), 'codex', 'UserPromptSubmit')).toMatch(/@@ERR:NO_INTENT@@$/);
    const broken = stale().write({ 'package.json': '{' });
    expect(await mapInTurn(['UserPromptSubmit', 'PostToolUse'], (name) => hook(broken, 'codex', name))).toEqual([
      expect.stringMatching(/@@ERR:CONFIG@@$/),
      '',
    ]);
  });

  test.runIf(POSIX)('when git hangs', async () => {
    expect(await hook(stale(), 'codex', 'SessionStart', { env: fakeGit('sleep 600') })).toMatch(
      /NEXT:P1-A1@@\n\n.*within 2 s\n@@OK:AGE:UNKNOWN@@$/,
    );
  });
});
