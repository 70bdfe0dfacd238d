// Reads the tool call after which a hook runs. It is the only evidence of what the agent has done itself.

import { redact } from '../secrets';
import type { HookEvent } from '../system/stdin';
import { findGitEffect, type GitEffect, joinEffects } from './git-effect';
import { HERE_DOCUMENT, WORD_PART } from './script';

export interface ToolCall {
  commands: TaskCommand[];
  /** The tokens in its output. A file that it prints may have tokens too, so only those of its `commands` count. */
  tokens: Token[];
  gitEffect?: GitEffect;
  /** What replay.ts searches for edits. A call that has failed has none. */
  input?: unknown;
  /** A shell's output, as JSON, if the agent is sure to have got all of it. */
  output?: string;
}

interface TaskCommand {
  name: string;
  /** Its first argument, if that is an id and not a variable. */
  id: string | undefined;
  /** Its other arguments, with the shell's quotes. */
  text: string;
  hasTopFlag: boolean;
}

/** `@@ERR:VERIFY:P1-A1:2/5@@` has the name `VERIFY` and the subject `P1-A1`. */
interface Token {
  name: string;
  subject: string;
}

/** At the start and at a prompt. */
export const NO_CALL: ToolCall = { commands: [], tokens: [] };

/** In bytes. Of a longer output, a host may give the model less than it gives the hook. */
const LONG_OUTPUT = 20_000;

export const TOKENS_OF: Record<string, string[]> = {
  add: ['ADDED', 'EXISTS'],
  switch: ['SWITCH'],
  list: ['TASK'],
  note: ['NOTED'],
  ask: ['ASKED', 'ASKED_UNSENT'],
  complete: ['COMPLETE', 'ALREADY_COMPLETE', 'VERIFY', 'WAITING'],
};

/** How a host's event differs from what its model gets. setup/hosts.ts has these for each host. */
interface OutputRules {
  hookOnlyField?: string;
  hasCutOutput?(event: HookEvent): boolean;
}

/** Every host has `tool_input`. Each has its own field for the output, so all the other fields are searched. */
export function readToolCall(event: HookEvent, { hookOnlyField, hasCutOutput }: OutputRules = {}): ToolCall {
  const { tool_input: input, ...rest } = event;
  const command = String((input as { command?: unknown } | undefined)?.command ?? '');
  const script = isPatch(command) ? '' : command;
  const commands = readTaskCommands(script);
  const output = script ? JSON.stringify(rest, (key, value) => (key === hookOnlyField ? undefined : value)) : '';
  const hasFailed = String(rest.hook_event_name).endsWith('Failure');
  const mayBeCut = Buffer.byteLength(output) >= LONG_OUTPUT || hasCutOutput?.(event);
  return {
    commands,
    tokens: readTokens(commands, output),
    gitEffect: findGitEffect(script, { hasFailed, output }),
    input: hasFailed ? undefined : input,
    output: mayBeCut ? undefined : output,
  };
}

function readTokens(commands: TaskCommand[], output: string): Token[] {
  if (commands.length === 0) return [];
  const possible = new Set(commands.flatMap(({ name }) => TOKENS_OF[name]));
  const printed = [...output.matchAll(/@@(?:OK|ERR):(\w+):([^@:]+)(?::[^@]*)?@@/g)];
  return printed.flatMap(([, name = '', subject = '']) => (possible.has(name) ? { name, subject } : []));
}

/** Backslashes do not count, since the output is JSON, which a host may have encoded twice. */
export function hasInOutput({ output = '' }: ToolCall, lines: string[]): boolean {
  const withoutBackslashes = (text: string) => text.replaceAll('\\', '');
  const shown = withoutBackslashes(output);
  return lines.every((line) => shown.includes(withoutBackslashes(line)));
}

/** A host may send the input of `apply_patch` as a command. */
export function isPatch(text: string): boolean {
  return text.startsWith('*** ');
}

/** What both calls have run, with the input and the output of the later one. */
export function joinCalls(earlier: ToolCall, later: ToolCall): ToolCall {
  return {
    commands: [...earlier.commands, ...later.commands],
    tokens: [...earlier.tokens, ...later.tokens],
    gitEffect: joinEffects([earlier.gitEffect, later.gitEffect]),
    input: later.input,
    output: later.output,
  };
}

/** As in `npm run -s task:note`, `node bin/task.js note` or `signal-task note`. */
const COMMAND = /\btask(?::|(?:\.js)?["']? +)(add|switch|list|note|ask|complete)\b/;
/** They end with the shell's command, or at a redirection or a comment. A backslash continues a line. */
const ARGUMENTS = `((?:(?! \\d>| #)(?:${WORD_PART}|[ \\t]|\\\\\\r?\\n))*)`;

function readTaskCommands(script: string): TaskCommand[] {
  return [...script.matchAll(new RegExp(COMMAND.source + ARGUMENTS, 'g'))].map(([, name = '', args = '']) => {
    const words: string[] = args.match(new RegExp(`(?:${WORD_PART})+`, 'g')) ?? [];
    // npm's flags, `--` and our own flags may come before the id.
    const [first = '', ...rest] = words.slice(words.findIndex((word) => !/^["']?-/.test(word)));
    const text = rest.filter((word) => !['--urgent', '--configure'].includes(word)).join(' ');
    return {
      name,
      id: /P\d+-A\d+/i.exec(first)?.[0].toUpperCase(),
      text: redact(text === '-' ? findPipedText(script) : text),
      hasTopFlag: words.includes('--top'),
    };
  });
}

/** Standard input, where it is a here-document, or a quoted string before a pipe. */
function findPipedText(script: string): string {
  return HERE_DOCUMENT.exec(script)?.[3] ?? /('[^']*'|"[^"]*") *\|/.exec(script)?.[1] ?? '';
}

/** The tasks that the agent has named in a command. The token may be cut off, or the id may be in a variable. */
export function namedIds({ commands, tokens }: ToolCall): string[] {
  const naming = commands.filter(({ name }) => name !== 'add');
  const answering = tokens.filter(({ name }) => !['ADDED', 'EXISTS', 'SWITCH'].includes(name));
  return [...naming.flatMap(({ id }) => id ?? []), ...answering.map(({ subject }) => subject)];
}

/** The ids, or the project, that the output's tokens with one of these names are for. `ADDED` may list several ids. */
export function subjectsOf({ tokens }: ToolCall, names: string[]): Set<string | undefined> {
  const named = tokens.filter(({ name }) => names.includes(name));
  return new Set(named.flatMap(({ name, subject }) => (name === 'ADDED' ? subject.split(',') : subject)));
}

export function hasToken(call: ToolCall, names: string[], subject: string | undefined): boolean {
  return subjectsOf(call, names).has(subject);
}

/** Without `--top`, `add` moves nothing, although it answers `EXISTS` with the task's id. */
export function idsPutOnTop(call: ToolCall): Set<string | undefined> {
  return subjectsOf(call, call.commands.some(({ hasTopFlag }) => hasTopFlag) ? ['ADDED', 'EXISTS'] : []);
}
