import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findSecrets } from '../../lib/secrets';
import { block, board } from '../support/history.mjs';
import { POSIX, Project, repository } from '../support/project';

// Made up, and built from parts, so that no scanner takes this file for a leak.
const body = (length) => 'aB3dE6gH9'.repeat(12).slice(0, length);
const PRIVATE = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ');
const KEYS = [
  ['GitHub', `ghp_${body(36)}`],
  ['GitHub', `github_pat_${body(22)}_${body(59)}`],
  ['GitLab', `glpat-${body(20)}`],
  ['AWS', `AKIA${body(16).toUpperCase()}`],
  ['Anthropic', `sk-ant-api03-${body(93)}`],
  ['OpenAI', `sk-proj-${body(60)}`],
  ['OpenAI', `sk-${body(48)}`],
  ['Cursor', `crsr_${'0a1b2c3d'.repeat(8)}`],
  ['xAI', `xai-${body(80)}`],
  ['Groq', `gsk_${body(52)}`],
  ['Google', `AIza${body(35)}`],
  ['Slack', `xoxb-${'1'.repeat(12)}-${body(24)}`],
  ['Stripe', `sk_live_${body(24)}`],
  ['npm', `npm_${body(36)}`],
  ['Hugging Face', `hf_${body(34)}`],
  ['private key', `${PRIVATE}\n${body(64)}`],
  ['private key', `${PRIVATE}\\n${body(24)}`],
  ['private key', `${PRIVATE}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n${body(64)}`],
  ['GitHub', `ghs_123456_eyJ${body(30)}.eyJ${body(90)}.${body(40)}-${body(40)}`],
  ['GitHub', `x%3Dghp_${body(36)}`],
  ['Google', `AQ.Ab8${body(47)}`],
  ['Google', `ya29.a0${body(100)}`],
  ['AWS', `ABSK${body(108)}==`],
  ['AWS', `ABIA${body(16).toUpperCase()}`],
  ['GitLab', `glrt-t1_${body(20)}`],
  ['GitLab', `gldt-${body(20)}`],
  ['Slack', `xoxc-${'1'.repeat(13)}-${'2'.repeat(13)}-${body(64)}`],
  ['Stripe', `whsec_${body(32)}`],
];
const TASKS = board(block('P1-A1', 'One'));

test.each(KEYS)('a key of %s is refused, named and not repeated', async (kind, key) => {
  const { text } = await new Project({ 'active.md': TASKS }).refuses(['note', 'P1-A1', `use KEY=${key} now`], 'SECRET');
  expect([text.includes(kind), text.includes(key.slice(-12))]).toEqual([true, false]);
});

test.each(['_', '__', '*', '`'])('a key between two of %s is still a key', async (mark) => {
  const project = new Project({ 'active.md': TASKS });
  for (const [, key] of KEYS) await project.refuses(['note', 'P1-A1', `use ${mark}${key}${mark} now`], 'SECRET');
});

test('every command that stores text refuses a key, and none echoes one', async () => {
  const [, key] = KEYS[0];
  const project = new Project({ 'active.md': TASKS.replace('Note:', `Note: ${'x '.repeat(490)}${key}`) });
  for (const args of [['add'], ['switch'], ['ask', 'P1-A1'], ['complete', 'P1-A1']])
    await project.refuses([...args, key], 'SECRET');
  for (const args of [[key], ['complete', key], ['list'], ['list', 'P1-A1'], ['list', '--json'], ['check']]) {
    expect((await project.run(args)).stdout).not.toContain(key.slice(-12));
  }
});

test.each([
  '0123456789abcdef0123456789abcdef01234567',
  '123e4567-e89b-12d3-a456-426614174000',
  'task-runner-with-a-very-long-hyphenated-name-that-goes-on',
  'sk-proj-rename-the-old-folder-in-2026',
  'sk-learn-pipeline-for-the-nightly-training-run',
  `risk-${body(40)}`,
  'npm_config_registry and hf_hub_download',
  'sk-proj-YOUR_API_KEY_GOES_HERE',
  'crsr_move_to_the_start_of_the_next_visible_line',
  'xai-grok-client-for-the-nightly-evaluation-of-all-our-prompts',
  'gsk_render_node_get_bounds_for_the_whole_window',
  `ghp_${'x'.repeat(36)}`,
  `AIzaSy${'X'.repeat(33)}`,
  'AKIAIOSFODNN7EXAMPLE',
  `the file must start with ${PRIVATE}, as of 0123456789abcdef0123456789abcdef01234567`,
  'sk-admin-dashboard-i18n-support',
  'glagent-setup-for-the-k8s-staging-cluster',
  'see FAQ.troubleshooting-the-nightly-build-2026',
])('%s is no key', (text) => {
  expect(findSecrets(text)).toEqual([]);
});

test.runIf(POSIX)("keys in a command's output are not echoed", async () => {
  const leak = `\x1b[31m${KEYS[0][1]}\n${PRIVATE}\n${`${body(64)}\n`.repeat(30)}-----END RSA KEY-----\nlast`;
  const project = new Project({
    'active.md': TASKS,
    leak,
    'package.json': { signalTask: { verify: 'cat leak; false' } },
  });
  expect((await project.run(['complete', 'P1-A1'])).lines.slice(0, 3)).toEqual([
    '[a GitHub token]',
    '[a private key]',
    'last',
  ]);
});

test.runIf(POSIX)('check ranks its failures above its warnings, and changes nothing', async () => {
  const project = repository();
  await project.run(['init', 'claude', 'codex']);
  expect((await project.run(['check'])).stdout).toBe('Work can start.\n@@OK:CHECK@@\n');
  project.sh('rm -r .signal-task .cursor');
  project.write({
    'active.md': `${TASKS}\n${block('P1-A1', 'Copy')}\n- [ ] Typed\n\n- stray\n`,
    'INTENT.md': `# Intent\n${KEYS[0][1]}\n`,
    'package.json': { signalTask: { checks: ['true', 'echo no disk; exit 3'], watch: { 'NOW.md': 1 } } },
  });
  const expected = [
    /^1\. Failed: P1-A1 appears at line 11 and line 16/,
    /^2\. Failed: INTENT.md line 2 holds a GitHub token/,
    /^3\. Failed: `echo no disk; exit 3` exited with 3/,
    /^ +no disk/,
    /^4\. Failed: The hooks in .claude\/settings.json call .signal-task\/bin\/task.js, which is missing/,
    /^5\. Failed: The hooks in .codex\/hooks.json/,
    /^Warning: line 16/,
    /^Warning: line 23/,
    /^Warning: the watched file NOW.md/,
    /^Warning: package.json lacks the scripts task:list/,
    /^Warning: the rule/,
    /^Fix/,
  ];
  expect((await project.refuses(['check'], 'CHECK')).lines).toEqual(
    expected.map((pattern) => expect.stringMatching(pattern)),
  );
});

test('check reports a broken file and broken settings together, and only warns of no git', async () => {
  expect((await new Project({ 'active.md': '```\n', 'package.json': '{' }).refuses(['check'], 'CHECK')).text).toMatch(
    /1\. .*never closed.*\n2\. .*package.json/,
  );
  expect(await new Project({ 'active.md': TASKS }).run(['check'])).toMatchObject({
    token: '@@OK:CHECK@@',
    text: expect.stringContaining('no git'),
  });
});

test('check finds a private key that spans lines, but not a mention of its header', async () => {
  const project = new Project({ 'active.md': TASKS, 'INTENT.md': `Keys start with\n${PRIVATE}\n` });
  expect(await project.token('check')).toBe('@@OK:CHECK@@');
  project.write({ 'INTENT.md': `Keys start with\n${PRIVATE}\n${body(64)}\n` });
  expect((await project.refuses(['check'], 'CHECK')).text).toContain('INTENT.md line 2 holds a private key');
});

test('the cure for a key also takes it out of what is staged', async () => {
  const [, key] = KEYS[0];
  const project = repository({ 'active.md': `${TASKS}\n${key}\n` });
  project.git('add', 'active.md');
  expect((await project.refuses(['check'], 'CHECK')).text).toContain('If the file is staged, stage it again.');
  project.change(key, '').git('add', 'active.md');
  expect([await project.token('check'), project.git('show', ':active.md').includes(key)]).toEqual([
    '@@OK:CHECK@@',
    false,
  ]);
});

test('the shortest key is refused where it is all of the text', async () => {
  await repository().refuses(['add', `xoxb-1${body(9)}`], 'SECRET');
});

describe('a hook line that the user has edited', () => {
  async function withLine(command) {
    const project = repository();
    await project.run(['init']);
    return project.write({ '.claude/settings.json': { hooks: { SessionStart: [{ hooks: [{ command }] }] } } });
  }

  test.each([
    'node "$CLAUDE_PROJECT_DIR/.signal-task/bin/task.js" hook claude',
    'node "$CLAUDE_PROJECT_DIR"/.signal-task/bin/task.js hook claude 2>> log',
    `node "$\{CLAUDE_PROJECT_DIR}/.signal-task/bin/task.js" hook claude`,
    'node "$(git rev-parse --show-toplevel)/.signal-task/bin/task.js" hook claude',
    'node $(git rev-parse --show-toplevel)/.signal-task/bin/task.js hook claude',
    "node '.signal-task/bin/task.js' hook claude",
    'node .signal-task/bin/task.js hook claude',
  ])('to %s fails check once its program is missing', async (command) => {
    const project = await withLine(command);
    expect(await project.token('check')).toBe('@@OK:CHECK@@');
    rmSync(project.path('.signal-task'), { recursive: true });
    expect((await project.refuses(['check'], 'CHECK')).text).toContain('.signal-task/bin/task.js, which is missing');
  });

  test.each([
    'node "$HOME/tools/task.js" hook claude',
    'node $(npm root -g)/signal-task/bin/task.js hook claude',
    'node ~/tools/task.js hook claude',
    'node %TOOLS%/task.js hook claude',
    'npx --no signal-task hook claude',
  ])('to %s passes, since only a shell can find that program', async (command) => {
    expect(await (await withLine(command)).token('check')).toBe('@@OK:CHECK@@');
  });
});
