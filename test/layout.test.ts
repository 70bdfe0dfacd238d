import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS, SCRIPTED_COMMANDS } from '../lib/commands/table';
import { HOME } from './support/project';

const read = (name) => readFileSync(join(HOME, name), 'utf8');
const codeOf = (name) => read(`lib/${name}.ts`).replace(/^\s*(?:\/\/|\/?\*).*/gm, '');
const modules = readdirSync(join(HOME, 'lib'), { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => name.replaceAll('\\', '/').slice(0, -3));

const imports = modules.flatMap((from) =>
  [...read(`lib/${from}.ts`).matchAll(/(?:from |import\()'([^']+?)(?:\.js)?'/g)].map(([, path]) => ({
    from,
    to: path.startsWith('.') ? posix.join(from, '..', path) : path,
  })),
);

/** What each part may import besides itself. */
const BELOW = {
  main: ['commands', 'system', 'signal'],
  commands: ['flows', 'tasks', 'merge', 'age', 'watch', 'setup', 'system', 'signal', 'secrets'],
  flows: ['tasks', 'merge', 'watch', 'age', 'system', 'signal', 'secrets', 'templates'],
  tasks: ['signal', 'secrets', 'templates'],
  merge: ['tasks', 'signal'],
  watch: ['tasks', 'system', 'signal', 'secrets'],
  age: ['system', 'signal'],
  setup: ['system', 'signal', 'templates'],
  system: ['signal', 'secrets'],
  signal: ['secrets', 'bug'],
  bug: [],
  secrets: [],
  templates: [],
  bundle: [],
};
const partOf = (name) => name.split('/')[0];

test('imports run one way, and stay within Node', () => {
  expect(imports.length).toBeGreaterThan(modules.length);
  const allowed = ({ from, to }) =>
    to.startsWith('node:') || [partOf(from), ...BELOW[partOf(from)]].includes(partOf(to));
  expect(imports.filter((one) => !allowed(one))).toEqual([]);
});

test('no command imports another, tasks/ does no I/O, and nothing loads the network', () => {
  const isCommand = (name) => COMMANDS.has(name.replace('commands/', ''));
  expect(imports.filter(({ from, to }) => isCommand(from) && isCommand(to))).toEqual([]);
  expect(imports.filter(({ from, to }) => partOf(from) === 'tasks' && /^node:(?!buffer)/.test(to))).toEqual([]);
  expect(imports.filter(({ to }) => /^node:(net|https?|dgram|tls|dns)/.test(to))).toEqual([]);
});

test('no module in commands/ imports itself by way of others', () => {
  const within = imports.filter(({ to }) => partOf(to) === 'commands');
  const isInCycle = (start) => {
    const reached = new Set([start]);
    for (const name of reached) for (const { from, to } of within) if (from === name) reached.add(to);
    return within.some(({ from, to }) => to === start && reached.has(from));
  };
  expect(modules.filter(isInCycle)).toEqual([]);
});

test('every command has its file, its script, its row in the manual and a transcript', () => {
  const scripts = Object.keys(JSON.parse(read('package.json')).scripts).filter((name) => name.startsWith('task:'));
  expect(scripts).toEqual(SCRIPTED_COMMANDS.map((name) => `task:${name}`));
  const transcripts = readdirSync(join(HOME, 'test/transcripts'))
    .map((name) => read(`test/transcripts/${name}`))
    .join('');
  for (const name of COMMANDS.keys()) {
    expect(modules).toContain(`commands/${name}`);
    expect(read('docs/commands.md')).toContain(`| \`${name}`);
    expect(transcripts).toContain(`signal-task ${name}`);
  }
});

test('the source is ordinary TypeScript: require appears only in the code that the bundler and a hook line are made of', () => {
  const mentioning = modules.filter((name) => /\brequire\(|process\.binding/.test(read(`lib/${name}.ts`)));
  expect(mentioning.sort()).toEqual(['bundle', 'setup/hosts']);
});

test('outside comments, only setup/hosts.ts and the help name a host', () => {
  const code = (name) => codeOf(name).replaceAll('.cursor/rules', '');
  // The guard names Cursor as a maker of keys.
  expect(modules.filter((name) => /cursor|claude|codex|gemini|copilot/i.test(code(name))).sort()).toEqual([
    'commands/help',
    'secrets',
    'setup/hosts',
  ]);
});

test('nothing points to the manual, which neither the package nor a vendored copy holds', () => {
  expect(modules.filter((name) => /\bdocs\/|README/.test(codeOf(name)))).toEqual([]);
});
