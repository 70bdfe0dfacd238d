import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JsonFile } from '../../lib/setup/json';
import { HOME, POSIX, Project, repository, scratch } from '../support/project';

const ALL = ['init', 'cursor', 'claude', 'codex', 'gemini'];
const RULE = '.cursor/rules/tasks.mdc';
const json = (project, name) => JSON.parse(project.read(name));

test('it names each file it touches, commits nothing, and changes nothing the second time', async () => {
  const project = repository();
  const { lines, token } = await project.run(ALL);
  const files = Object.entries(project.snapshot()).flatMap(([name, content]) =>
    content === null ? [] : name.replaceAll('\\', '/'),
  );
  expect(lines.filter((line) => line.startsWith('Created')).sort()).toEqual(
    files.map((name) => `Created ${name}`).sort(),
  );
  expect(token).toBe(`@@OK:INIT:${files.length}@@`);
  expect(files.filter((name) => /\.mdc$|CLAUDE/.test(name))).toEqual([RULE]);
  expect(lines.join()).toContain('approve each hook in /hooks');
  expect(project.git('ls-files')).toBe('');
  expect(project.read(RULE)).toBe(readFileSync(join(HOME, RULE), 'utf8'));
  expect(project.read()).toMatch(/^# Tasks\n\nTo add a task.*\nTo reorder.*\n$/);
  const before = project.snapshot();
  expect([await project.token(...ALL), project.snapshot()]).toEqual(['@@OK:INIT:0@@', before]);
});

test("each host's settings have the shape that it reads", async () => {
  const project = repository({ 'web app/package.json': {} });
  await project.run(ALL, { cwd: 'web app' });
  const hooks = (events, path, host, timeout) => ({
    hooks: Object.fromEntries(
      events.map((event) => [
        event,
        [{ hooks: [{ type: 'command', command: expect.stringContaining(`${path} hook ${host} ; exit 0`), timeout }] }],
      ]),
    ),
  });
  const load = `';require('node:module').createRequire(f)(f)" signal-task`;
  const [path, three] = ['.signal-task/bin/task.js', ['SessionStart', 'UserPromptSubmit', 'PostToolUse']];
  expect(json(project, 'web app/.claude/settings.json')).toEqual(
    hooks([...three, 'PostToolUseFailure'], `f=d+'/${path}${load}`, 'claude', 10),
  );
  expect(json(project, 'web app/.codex/hooks.json')).toEqual(hooks(three, `/web app/${path}${load}`, 'codex', 10));
  expect(json(project, 'web app/.gemini/settings.json')).toEqual(
    hooks(['SessionStart', 'BeforeAgent', 'AfterTool'], path, 'gemini', 10_000),
  );
  const cursor = [{ command: `node ${path} hook cursor` }];
  expect(json(project, 'web app/.cursor/hooks.json')).toEqual({
    version: 1,
    hooks: { sessionStart: cursor, beforeSubmitPrompt: cursor, postToolUse: cursor, postToolUseFailure: cursor },
  });
  expect((await project.run(['check'], { cwd: 'web app' })).stdout).toBe('Work can start.\n@@OK:CHECK@@\n');
});

test("the user's files, scripts, hooks and layout are kept", async () => {
  const own = { 'INTENT.md': 'mine', 'active.md': '- [ ] mine\n', [RULE]: 'my rule' };
  const head =
    '\ufeff{\r\n\t"z": [1.50, 12345678901234567890],\r\n\t"2": "\\u00e9",\r\n\t"scripts": {\r\n\t\t"task:add": "mine"';
  const mine = { matcher: 'Edit', hooks: [{ type: 'command', command: 'lint' }] };
  const project = new Project({
    ...own,
    'package.json': `${head}\r\n\t}\r\n}`,
    '.claude/settings.json': { model: 'x', hooks: { PostToolUse: [mine] } },
  });
  const { text } = await project.run(['init', 'claude']);
  for (const [name, content] of Object.entries(own))
    expect([project.read(name), text.includes(`Skipped ${name}`)]).toEqual([content, true]);
  expect(text).toContain('Skipped the script task:add');
  expect(
    project.read('package.json').startsWith(`${head},\r\n\t\t"task:list": "node .signal-task/bin/task.js list",\r\n`),
  ).toBe(true);
  expect(project.read('package.json')).toMatch(/help"\r\n\t}\r\n}$/);
  expect(json(project, '.claude/settings.json')).toMatchObject({ model: 'x', hooks: { PostToolUse: [mine, {}] } });
});

test.each([
  ['.gemini/settings.json', '{ broken'],
  ['.claude/settings.json', '{"hooks":[]}'],
  ['.codex/hooks.json', '{"hooks":{"PostToolUse":{}}}'],
  ['package.json', '{"scripts":"x"}'],
])('with %s as %s nothing changes', async (name, content) => {
  expect((await new Project({ [name]: content }).refuses(ALL, 'CONFIG')).text).toContain(name);
});

test.each([
  ['cursor', '.cursor/hooks.json'],
  ['gemini', '.gemini/settings.json'],
])('%s takes comments in %s, so init keeps them and check passes', async (host, name) => {
  const project = repository({ [name]: '// mine\n{\n  /* none yet */\n  "hooks": {}\n}\n' });
  await project.run(['init', host]);
  expect(project.read(name)).toMatch(new RegExp(`^// mine\n{\n  /\\* none yet \\*/\n[^]* hook ${host}`));
  expect(await project.token('check')).toBe('@@OK:CHECK@@');
});

test("a script that calls us with another command than its name says is the user's own", async () => {
  const scripts = { 'task:list': 'node .signal-task/bin/task.js handoff' };
  const project = new Project({ 'package.json': { scripts } });
  expect((await project.run(['init'])).text).toContain('Skipped the script task:list: you have your own.');
  expect(json(project, 'package.json').scripts).toMatchObject(scripts);
});

test('an edited rule is moved away, not deleted, to get the new one', async () => {
  const project = repository({ [RULE]: 'My own rule.\n' });
  expect((await project.run(['init'])).text).toContain(
    'move it away, out of .cursor/rules, run init again, and copy your edits back.',
  );
  renameSync(project.path(RULE), project.path('my-rule.txt'));
  await project.run(['init']);
  expect(project.read(RULE)).toBe(readFileSync(join(HOME, RULE), 'utf8'));
});

test("a missing rule comes back by the first init, which the copied program's own cannot replace", async () => {
  const project = repository();
  await project.run(['init']);
  rmSync(project.path(RULE));
  const copied = { bin: project.path('.signal-task/bin/task.js') };
  const warning = `${RULE} is missing; restore it from git, or run \`init\` as you did at first.`;
  await project.run(['init'], copied);
  expect((await project.run(['check'], copied)).text).toContain(warning);
  await project.run(['init']);
  expect((await project.run(['check'], copied)).text).not.toContain(warning);
});

test('a later init updates the vendored copy, and moves our entries to an installed one', async () => {
  const project = repository();
  await project.run(['init', 'claude']);
  expect((await project.write({ '.signal-task/dist/main.js': '// older' }).run(['init'])).stdout).toMatch(
    /^Updated .signal-task\/dist\/main.js\n[\s\S]*INIT:1@@/,
  );
  rmSync(project.path(RULE));
  expect((await project.run(['init'], { bin: project.path('.signal-task/bin/task.js') })).text).toContain(
    `Skipped ${RULE}`,
  );
  await project.write({ 'node_modules/signal-task/bin/task.js': '' }).run(['init', 'claude']);
  expect(project.read('package.json') + project.read('.claude/settings.json')).not.toContain('.signal-task');
  expect(json(project, '.claude/settings.json').hooks.SessionStart.length).toBe(1);
});

test.runIf(POSIX)('every hook line works from where its host runs it, and exits 0 with the program gone', async () => {
  const top = repository({ "it's $HOME/package.json": {}, "it's $HOME/src/x": '' });
  const project = new Project({}, top.path("it's $HOME"));
  await project.run(ALL);
  const runLine = (settings, cwd) => {
    const [{ command }] = json(project, settings).hooks.SessionStart[0].hooks;
    const env = { CLAUDE_PROJECT_DIR: project.dir };
    return project.sh(`set +e; ${command}`, { cwd, env, input: '{"hook_event_name":"SessionStart"}' });
  };
  const hosts = { '.claude/settings.json': 'src', '.codex/hooks.json': 'src', '.gemini/settings.json': '.' };
  for (const host of Object.entries(hosts)) expect(runLine(...host)).toContain('@@OK:LIST:EMPTY@@');
  rmSync(project.path('.signal-task'), { recursive: true });
  for (const host of Object.entries(hosts)) expect(runLine(...host)).toBe('');
  expect((await project.run(['check'])).text.match(/hooks in \S+ call .signal-task\/bin\/task.js/g).length).toBe(4);
});

const SHELLS = [
  ['sh', '-c'],
  ['pwsh', '-NoProfile', '-Command'],
];

test.for(SHELLS)(
  "in %s, Claude Code's line needs its variable only outside the root",
  async ([shell, ...flags], { skip }) => {
    if (spawnSync(shell, [...flags, 'exit 0']).status !== 0) skip(`${shell} is not installed`);
    const project = new Project({ 'package.json': {}, 'src/x': '' }, repository().path("it's $HOME"));
    await project.run(['init', 'claude']);
    const [{ command }] = json(project, '.claude/settings.json').hooks.SessionStart[0].hooks;
    const input = '{"hook_event_name":"SessionStart"}';
    for (const [cwd, CLAUDE_PROJECT_DIR] of [
      ['src', project.dir],
      ['..', project.dir],
      ['.', ''],
      ['.', undefined],
    ]) {
      const { stdout } = spawnSync(
        shell,
        [...flags, command],
        project.options({ cwd, input, env: { CLAUDE_PROJECT_DIR } }),
      );
      expect(stdout).toContain('@@OK:LIST:EMPTY@@');
    }
  },
);

test.for(SHELLS)(
  "in %s, Codex's line passes the empty .git of its sandbox, and stops at a worktree's .git file",
  async ([shell, ...flags], { skip }) => {
    if (spawnSync(shell, [...flags, 'exit 0']).status !== 0) skip(`${shell} is not installed`);
    const project = repository();
    await project.run(['init', 'codex']);
    project.commit().git('worktree', 'add', '-q', 'other');
    await project.run(['add', 'Only in the worktree'], { cwd: 'other' });
    const [{ command }] = json(project, '.codex/hooks.json').hooks.SessionStart[0].hooks;
    const outputIn = (cwd) => {
      mkdirSync(project.path(`${cwd}/.git`), { recursive: true });
      const input = '{"hook_event_name":"SessionStart"}';
      return spawnSync(shell, [...flags, command], project.options({ cwd, input, env: { TMPDIR: scratch() } })).stdout;
    };
    expect(outputIn('src')).toContain('@@OK:LIST:EMPTY@@');
    // Only the worktree's own copy of the program can answer then.
    rmSync(project.path('.signal-task'), { recursive: true });
    expect(outputIn('other/src')).toContain('@@OK:LIST:NEXT:P1-A1@@');
  },
);

test.each([
  [{ packageManager: { name: 'pnpm' } }, '`pnpm run task:NAME ARGS`'],
  [{ packageManager: [{ name: 'yarn' }, { name: 'pnpm', onFail: 'error' }] }, '`yarn run task:NAME ARGS`'],
  [{ runtime: { name: 'bun' } }, '`bun run task:NAME ARGS`'],
  [{ packageManager: { name: 'pnpm', onFail: 'warn' } }, '`npm run -s task:NAME -- ARGS`'],
  [{ packageManager: [{ name: 'pnpm' }, { name: 'npm' }] }, '`npm run -s task:NAME -- ARGS`'],
])('with devEngines %j the rule says %s, also where it was written before', async (devEngines, call) => {
  const project = new Project();
  await project.run(['init']);
  await project.write({ 'package.json': { devEngines } }).run(['init']);
  expect(project.read(RULE)).toContain(call);
  expect(project.read(RULE).includes('-s')).toBe(call.includes('-s'));
});

test.each([
  [{ 'package.json': { name: 'app' } }, 'active.md and INTENT.md'],
  [{ 'package.json': { name: 'app' }, '.npmignore': 'active.md\n' }, 'INTENT.md'],
  [{ 'package.json': { name: 'app', private: true } }, undefined],
  [{ 'package.json': { name: 'app', files: ['dist'] } }, undefined],
  [{}, undefined],
  [{ 'package.json': { name: 'a' }, '.gitignore': '/INTENT.md\ndocs/interactive.md\n' }, 'active.md'],
])('with %j, it warns that npm publish would ship %s', async (files, shipped) => {
  const { text } = await new Project(files).run(['init']);
  expect(/would ship (.*)\. Set "private" or "files" in package.json\. "files" overrides/.exec(text)?.[1]).toBe(
    shipped,
  );
});

test('it warns of files that git ignores, and writes no permission', async () => {
  const project = repository({ '.gitignore': '.cursor/\n.claude/\ndist/\n' });
  expect((await project.run(['init', 'claude'])).lines).toContain(
    `Warning: git ignores ${RULE}, .claude/settings.json. Other clones will lack them. Commit only those that hold no key and no private setting.`,
  );
  expect(Object.keys(json(project, '.claude/settings.json'))).toEqual(['hooks']);
});

test.each(['.', 'src'])('run in %s, it points to the permissions with a command that works there', async (cwd) => {
  const project = repository({ 'src/x': '' });
  const [, line] = /allow the task scripts first: see `node (.*)`/.exec(
    (await project.run(['init', 'claude'], { cwd })).text,
  );
  const [bin, ...args] = line.split(' ');
  expect((await project.run(args, { bin, cwd })).text).toContain('"Bash(npm run -s task*)"');
});

test('the vendored copy is marked as generated, once, for linters and for git', async () => {
  const project = repository();
  await project.run(['init']);
  const code = Object.entries(project.snapshot()).filter(([name]) => name.endsWith('.js'));
  expect(code.length).toBeGreaterThan(2);
  for (const [, text] of code)
    expect(text).toMatch(
      /^\/\* eslint-disable \*\/\n.*\n.*@generated.*\n(?:.*biome-ignore-all.*\n)+.*prettier-ignore\n/,
    );
  expect(project.git('check-attr', 'linguist-generated', '.signal-task/dist/main.js')).toMatch(/: set\n$/);
  expect((await project.run(['init'], { bin: project.path('.signal-task/bin/task.js') })).token).toBe('@@OK:INIT:0@@');
});

test.each([
  ['{}', '{\n  "a": {\n    "b": [\n      1\n    ]\n  }\n}'],
  ['{"x": 0}', '{"x": 0, "a": {"b":[1]}}'],
  ['{\n    "a": {}\n}\n', '{\n    "a": {\n        "b": [\n            1\n        ]\n    }\n}\n'],
  [
    '{\n  "a": {\n    "u": "http://x" // why\n  } /* } */\n}',
    '{\n  "a": {\n    "u": "http://x", // why\n    "b": [\n      1\n    ]\n  } /* } */\n}',
  ],
])('a value is spliced into %j', (text, expected) => {
  const file = new JsonFile('x.json', text, { allowsComments: true });
  file.set(['a', 'b', 0], 1);
  expect(file.text).toBe(expected);
});

test("it removes a bundle that only an earlier version's copy had", async () => {
  const project = new Project();
  await project.run(['init']);
  const { token, text } = await project.write({ '.signal-task/dist/hook.js': 'old' }).run(['init']);
  expect([token, project.has('.signal-task/dist/hook.js')]).toEqual(['@@OK:INIT:1@@', false]);
  expect(text).toContain('Removed .signal-task/dist/hook.js');
});

test.runIf(POSIX)(
  "every host's line gives the rule, the goal and CONFIG while package.json holds a conflict",
  async () => {
    const project = repository({ 'INTENT.md': 'A shed.' });
    await project.run(ALL);
    project.change(/^/, '<<<<<<< HEAD\n', 'package.json');
    for (const name of ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json']) {
      const [{ command }] = json(project, name).hooks.SessionStart[0].hooks;
      const options = { input: '{"hook_event_name":"SessionStart"}', env: { TMPDIR: scratch() } };
      expect(project.sh(command, options), name).toMatch(/Start with.*A shed\..*@@ERR:CONFIG@@/);
    }
  },
);
