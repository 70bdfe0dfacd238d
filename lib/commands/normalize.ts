// Gives a command the arguments that it would have got from npm in a POSIX shell, whichever runner and shell were used.
// Every agent gets the same rule, so the commands in it must work everywhere.

import { Failure } from '../signal';

/** cmd.exe read the rest of a quoted text as a redirection or as another command. */
export class CutOffText extends Failure {}

export function normalizeArguments(name: string, args: string[]): string[] {
  return withoutRunnerSeparator(name, process.platform === 'win32' ? joinSingleQuotes(args) : args);
}

/**
 * In `run task:add -- --top`, the `--` is for the runner. npm, yarn 1 and `node --run` remove it. pnpm and later yarns
 * pass it on, and so does bun unless it comes first. We would take it to mean that `--top` is text.
 */
function withoutRunnerSeparator(name: string, args: string[]): string[] {
  const { npm_lifecycle_event: script, npm_config_user_agent: runner = '' } = process.env;
  const at = args.indexOf('--');
  const isPassedOn = /^(?:pnpm\/|yarn\/(?!1\.))/.test(runner) || (runner.startsWith('bun/') && at > 0);
  return at >= 0 && isPassedOn && script === `task:${name}` ? args.toSpliced(at, 1) : args;
}

/**
 * cmd.exe has no single quotes, so `'Review the budget'` arrives as `'Review`, `the` and `budget'`.
 * An argument that has a space in it was quoted by a shell that has them, and opens no quote.
 */
function joinSingleQuotes(args: string[]): string[] {
  const opens = (arg: string) => /^'\S*$/.test(arg) && arg !== "'";
  const start = args.findIndex((arg) => opens(arg) || arg === "'");
  if (start < 0) return args;
  // The last quote before the next opening one closes it: `'the users' list'` is one text.
  const next = args.findIndex((arg, i) => i > start && opens(arg));
  const end = args.findLastIndex((arg, i) => i >= start && (next < 0 || i < next) && arg.endsWith("'"));
  const quoted = args.slice(start, end + 1).join(' ');
  if (quoted.length < 2) {
    throw new CutOffText(
      'USAGE',
      'A single quote is never closed. cmd.exe cuts such text at > < | or &, so nothing was stored.',
      'Put the text in double quotes.',
    );
  }
  return [...args.slice(0, start), quoted.slice(1, -1), ...joinSingleQuotes(args.slice(end + 1))];
}
