// What released versions left in users' repositories. Each wrote the files in its folder under fixtures/, and
// list.json is its own reading of them. Never edit those files.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { brief, diverge } from './support/branches';
import { HOME, repository } from './support/project';

/** `ready` and `waiting` are tasks in its active.md, `finished` counts those there, and `nextId` is the first free id. */
const RELEASES = [
  {
    commit: '45c370e',
    folder: 'format-1',
    ready: 'P1-A6',
    waiting: 'P1-A5',
    finished: 1,
    nextId: 'P1-A8',
  },
  {
    commit: '0171d68',
    folder: 'format-1-0171d68',
    ready: 'P1-A7',
    waiting: 'P1-A9',
    finished: 2,
    nextId: 'P1-A11',
  },
  {
    commit: '9ff5a94',
    folder: 'format-1-9ff5a94',
    ready: 'P1-A5',
    waiting: 'P1-A3',
    finished: 1,
    nextId: 'P1-A8',
  },
  {
    commit: '691445c',
    folder: 'format-1-691445c',
    ready: 'P1-A4',
    waiting: 'P1-A2',
    finished: 1,
    nextId: 'P1-A7',
  },
  {
    commit: 'a71db15',
    folder: 'format-1-a71db15',
    ready: 'P1-A3',
    waiting: 'P1-A2',
    finished: 1,
    nextId: 'P1-A7',
  },
  {
    commit: '333b2e6',
    folder: 'format-1-333b2e6',
    ready: 'P1-A3',
    waiting: 'P1-A2',
    finished: 1,
    nextId: 'P1-A5',
  },
  {
    commit: 'e3f7901',
    folder: 'format-1-e3f7901',
    ready: 'P1-A3',
    waiting: 'P1-A2',
    finished: 1,
    nextId: 'P1-A6',
  },
  {
    commit: '74e71e5',
    folder: 'format-1-74e71e5',
    ready: 'P1-A3',
    waiting: 'P1-A2',
    finished: 1,
    nextId: 'P1-A6',
  },
  {
    commit: 'ed0572a',
    folder: 'format-1-ed0572a',
    ready: 'P1-A3',
    waiting: 'P1-A2',
    finished: 1,
    nextId: 'P1-A5',
    hasPresentHooks: true,
  },
].map((release) => ({
  ...release,
  fixture: (name) => readFileSync(join(HOME, 'test/fixtures', release.folder, name), 'utf8'),
}));
const RULE = '.cursor/rules/tasks.mdc';
const ALL = ['init', 'cursor', 'claude', 'codex', 'gemini'];

describe.each(RELEASES)('the task files of $commit', ({ fixture, ready, waiting, finished, nextId }) => {
  const open = () => repository({ 'active.md': fixture('active.md'), 'archive.md': fixture('archive.md') });

  test('read as they did, and need no repair', async () => {
    const project = open();
    const before = project.snapshot();
    expect(JSON.parse((await project.run(['list', '--json'])).stdout)).toEqual(JSON.parse(fixture('list.json')));
    expect((await project.run(['list', 'all'])).text).not.toContain('Warning');
    expect((await project.run(['handoff'])).text).toMatch(/- P1-A1: Fix audio bug\n( {2}.*\n)* {2}resampling fixed it/);
    expect([await project.token('merge'), project.snapshot()]).toEqual(['@@OK:MERGED@@', before]);
  });

  test('take more work, and the archive only grows', async () => {
    const project = open();
    expect(await project.token('add', 'More')).toBe(`@@OK:ADDED:${nextId}@@`);
    expect(await project.token('complete', waiting)).toBe(`@@ERR:WAITING:${waiting}@@`);
    expect(await project.token('complete', ready)).toBe(`@@OK:COMPLETE:${ready}@@`);
    expect(await project.token('archive')).toBe(`@@OK:ARCHIVED:${finished + 1}@@`);
    expect(project.read('archive.md').startsWith(fixture('archive.md'))).toBe(true);
  });
});

test('an id that a merge of 0171d68 replaced still leads to the new ones', async () => {
  const { fixture } = RELEASES[1];
  const project = repository({ 'active.md': fixture('active.md'), 'archive.md': fixture('archive.md') });
  expect((await project.refuses(['complete', 'P1-A5'], 'NOT_FOUND:P1-A5')).text).toMatch(/P1-A7[\s\S]*P1-A9/);
});

// Its `merge` renumbered the project `web`, and recorded no former id. A branch may start from before that merge.
test('a task that a merge of 45c370e moved from P2-A1 to P4-A1 is still completed by an older branch', async () => {
  const [before, after] = ['before.md', 'after.md'].map((name) => ({
    'active.md': readFileSync(join(HOME, 'test/fixtures/format-1-renumbered', name)),
  }));
  const project = await diverge([(one) => one.write(after)], [['complete', 'P2-A1']], before);
  project.tryGit('merge', 'side');
  expect(await project.token('merge')).toBe('@@OK:MERGED@@');
  expect((await brief(project)).filter((task) => task.includes('site'))).toEqual(['P4-A1 Build the site COMPLETED']);
});

test('the comments that 691445c wrote below a label, and below text, keep their meaning', async () => {
  const project = repository({ 'active.md': RELEASES[3].fixture('active.md') });
  const { text } = await project.run(['list', 'all']);
  expect(text).toMatch(/P1-A4 \[TODO\] Deploy \(under Production\)\n.*P1-A5 .*\(under Production\)/);
  expect((await project.run(['list', 'P1-A2'])).text).not.toContain('Staging');
  expect((await project.run(['list', 'P1-A4'])).text).toContain('Check these:');
});

test("the Added heading that a71db15 wrote keeps another heading's text from its tasks", async () => {
  const project = repository({ 'active.md': RELEASES[4].fixture('active.md') });
  expect((await project.run(['list', 'P1-A4'])).text).toContain('Do not start these.');
  expect((await project.run(['list', 'P1-A5'])).text).not.toContain('Do not start these.');
});

const settingsOf = (fixture) => ({
  '.cursor/hooks.json': fixture('cursor.json'),
  '.claude/settings.json': fixture('claude.json'),
  '.codex/hooks.json': fixture('codex.json'),
  '.gemini/settings.json': fixture('gemini.json'),
});
const WITH_PRESENT_HOOKS = RELEASES.filter(({ hasPresentHooks }) => hasPresentHooks);
const WITH_OLD_HOOKS = RELEASES.filter(({ hasPresentHooks }) => !hasPresentHooks);

test.each(WITH_PRESENT_HOOKS)('the hook lines and the rule of $commit need no upgrade', async ({ fixture }) => {
  const files = { ...settingsOf(fixture), [RULE]: fixture('rule.txt') };
  const project = repository(files);
  expect((await project.run(ALL)).text).not.toMatch(/approve them again|Skipped|Kept/);
  expect(Object.keys(files).map((name) => project.read(name))).toEqual(Object.values(files));
});

describe.each(WITH_OLD_HOOKS)('the hook lines and the rule of $commit', ({ fixture }) => {
  const SETTINGS = settingsOf(fixture);
  const open = () => repository({ ...SETTINGS, [RULE]: fixture('rule.txt') });

  test('make check say to run init, until init has run', async () => {
    const project = open();
    await project.run(['init']);
    const hasOldClaudeLines = project.read('.claude/settings.json') !== fixture('claude.json');
    const { token, text } = await project.write(SETTINGS).run(['check']);
    expect([token, text]).toEqual([
      '@@OK:CHECK@@',
      expect.stringMatching(/an earlier version wrote the hooks in .codex.*run `init`/),
    ]);
    expect(text.includes('wrote the hooks in .claude')).toBe(hasOldClaudeLines);
    await project.run(['init']);
    expect((await project.run(['check'])).lines).toEqual(['Work can start.']);
  });

  test('become what a new repository gets, and Codex is said to need approval once', async () => {
    const [old, fresh] = [open(), repository()];
    expect((await old.run(ALL)).text).toContain('approve them again');
    expect((await fresh.run(ALL)).text).not.toContain('approve them again');
    expect(old.snapshot()).toEqual(fresh.snapshot());
    expect((await old.run(ALL)).text).not.toContain('approve them again');
  });

  test('are upgraded for a host that is not named, and with CRLF', async () => {
    const project = open().write({ [RULE]: fixture('rule.txt').replaceAll('\n', '\r\n') });
    await project.run(['init']);
    expect(project.read('.gemini/settings.json')).toBe(fixture('gemini.json').replaceAll('|| exit 0', '; exit 0'));
    expect(project.read(RULE).replaceAll('\r\n', '\n')).toBe(readFileSync(join(HOME, RULE), 'utf8'));
  });

  test('stay where the user has edited them', async () => {
    const project = open()
      .change('Start with', 'Begin with', RULE)
      .change(/hook gemini \S+ exit 0/, 'hook gemini 2>>log || exit 0', '.gemini/settings.json');
    const { text } = await project.run(ALL);
    expect(text).toContain('Kept your edit of the SessionStart hook in .gemini/settings.json.');
    expect(project.read(RULE)).toContain('Begin with');
    expect(project.read('.gemini/settings.json').match(/(?<=hook gemini ).*(?=",)/g)).toEqual([
      '2>>log || exit 0',
      '; exit 0',
      '; exit 0',
    ]);
  });
});
