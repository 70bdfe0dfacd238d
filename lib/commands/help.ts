// `help [COMMAND]`: the table of commands, or one command's example, tokens and settings.
// A project has no copy of the manual, so messages refer to this instead. No other command loads this text.

import { ok, type Signal } from '../signal';
import { type Args, COMMANDS, type CommandName, findCommand, usageOf } from './table';

const PAGES: Record<CommandName, [example: string, tokens: string]> = {
  list: ['P1-A2', 'OK:LIST:NEXT:ID, OK:LIST:WAITING (none is ready), OK:LIST:EMPTY, OK:TASK:ID, ERR:NOT_FOUND:ID'],
  add: ["--top 'Fix audio bug'", 'OK:ADDED:ID, OK:EXISTS:ID (an open task has that title), ERR:TOO_LONG, ERR:SECRET'],
  complete: ["P1-A1 'fixed'", 'OK:COMPLETE:ID, OK:ALREADY_COMPLETE:ID, ERR:VERIFY:ID:2/5 (round 2), ERR:WAITING:ID'],
  note: ["P1-A1 'a larger buffer still crackles'", 'OK:NOTED:ID, ERR:NOT_FOUND:ID, ERR:TOO_LONG, ERR:SECRET'],
  ask: ["P1-A2 '12 or 24 months?'", 'OK:ASKED:ID, OK:ASKED_UNSENT:ID (saved, but notify failed), ERR:NOT_FOUND:ID'],
  switch: ["'my-project'", 'OK:SWITCH:NAME'],
  age: ['', 'OK:AGE:FRESH:0.5h:2c (hours, commits), or STALE, IDLE (old, but no work since), UNKNOWN; ERR:NO_INTENT'],
  init: ['claude codex', 'OK:INIT:N (files changed), ERR:CONFIG'],
  hook: ['claude < event.json', "none; it prints the host's JSON or nothing, and always exits 0"],
  merge: ['', 'OK:MERGED, ERR:CONFLICT:LINE (left for a person), ERR:NO_GIT'],
  archive: ['', 'OK:ARCHIVED:N (tasks moved)'],
  check: ['', 'OK:CHECK, ERR:CHECK (the failures are above it)'],
  handoff: ['12', 'OK:HANDOFF'],
  audit: ['sessions/monday.jsonl', 'OK:AUDIT:3.4h:1/2 (the longest gap; 1 of 2 stale cues was followed), ERR:NO_GIT'],
  help: ['complete', 'OK:HELP'],
};

const AGED: CommandName[] = ['list', 'complete', 'age', 'hook', 'audit'];

const SETTINGS: [example: string, meaning: string, commands: CommandName[]][] = [
  ['"verify": "npm test"', 'must pass before a task is completed; the fifth failure asks a person', ['complete']],
  ['"notify": "sh notify.sh"', 'runs on each question, with TASK_ID, TASK_KIND and TASK_TEXT', ['ask', 'complete']],
  ['"checks": ["git --version"]', 'commands that must succeed', ['check']],
  ['"watch": {"NOW.md": 4}', 'hours until a file is STALE, or false; INTENT.md and active.md have 2', AGED],
  ['"ignore": ["sessions"]', 'files and folders whose changes are not work', AGED],
];

const PERMISSIONS = [
  'With nobody there to approve commands, allow the task scripts first. That allows verify too.',
  '  Claude Code: "Bash(npm run -s task*)" in permissions.allow of .claude/settings.json',
  '  Codex: start it with --sandbox workspace-write',
  "  Copilot CLI: start it with --allow-tool 'shell(npm run:*)'",
  '  Cursor: "npm:run -s task*" in terminalAllowlist of .cursor/permissions.json, which replaces the app\'s list',
  '  Cursor CLI: "Shell(npm:run -s task*)" in permissions.allow of .cursor/cli.json',
  '  Gemini CLI: "run_shell_command(npm run -s task:list)" in tools.allowed of .gemini/settings.json,',
  '    and likewise for add, note, ask, complete, switch, age and merge',
];

const NO_SCRIPT = 'In a project, signal-task is `node .signal-task/bin/task.js`, or else `npx --no signal-task`.';

export function run({ words: [wanted] }: Args): Signal {
  if (wanted !== undefined) return ok('HELP', describe(wanted as CommandName));
  const width = Math.max(...[...COMMANDS.keys()].map((name) => usageOf(name).length));
  return ok('HELP', [
    'Usage: npm run -s task:NAME -- ARGS, or signal-task NAME ARGS',
    ...[...COMMANDS].map(([name, { summary }]) => `  ${usageOf(name).padEnd(width)}  ${summary}`),
    'Put text in single quotes. TEXT may be -, read from stdin. The last line is the outcome.',
  ]);
}

function describe(name: CommandName): string[] {
  const { noScript } = findCommand(name);
  const [args, tokens] = PAGES[name];
  const settings = SETTINGS.filter(([, , commands]) => commands.includes(name));
  return [
    `Usage: ${usageOf(name)}`,
    `Example: ${noScript ? `signal-task ${name} ${args}` : `npm run -s task:${name}${args && ` -- ${args}`}`}`,
    ...(noScript ? [NO_SCRIPT] : []),
    `Tokens: ${tokens}`,
    ...(settings.length > 0 ? ['Settings, under "signalTask" in package.json:'] : []),
    ...settings.map(([example, meaning]) => `  ${example.padEnd(27)}  ${meaning}`),
    ...(name === 'init' ? PERMISSIONS : []),
  ];
}
