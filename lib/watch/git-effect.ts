// What the git commands of a call can do to our files. git-losses.ts words its advice to fit.
//
//   git reset --hard, git restore .              discards     what has gone may be nowhere else
//   git stash, git checkout main                 sets aside   the stash, or the branch that was left, has it
//   git stash && git clean -fd                   both         the agent has to look before it puts anything back
//   git checkout $name                           both         the word may be a path or a branch
//   git checkout -b fix, git restore app.js      neither      the notice does not mention git
//
// Only the commands are read, not git's state, because a person's undo leaves the same files as the agent's does.

import { statSync } from 'node:fs';
import { win32 } from 'node:path';
import { ignoreSystemError } from '../system/files';
import { ACTIVE, ARCHIVE, INTENT } from '../system/root';
import { splitScript } from './script';

export type GitEffect = 'discards' | 'sets aside' | 'both' | undefined;

/** `git -C app checkout -qf main -- src` has the flags `-q` and `-f`, the operand `main` and the path `src`. */
interface GitCommand {
  name: string;
  flags: string[];
  operands: string[];
  /** What follows `--`. */
  paths: string[];
}

interface Outcome {
  hasFailed: boolean;
  output: string;
}

export function findGitEffect(script: string, outcome: Outcome): GitEffect {
  // Most calls do not mention git, and the hook runs after every one.
  if (!script.includes('git')) return undefined;
  const commands = splitScript(script).flatMap((words) => readGitCommand(words) ?? []);
  const stashes = commands.filter(({ name }) => name === 'stash');
  return joinEffects([...commands.map(effectOf), ...effectsOfStashes(stashes, mayHaveSkippedPop(outcome))]);
}

export function joinEffects(effects: GitEffect[]): GitEffect {
  const [first, ...others] = new Set(effects.filter(Boolean));
  return others.length > 0 ? 'both' : first;
}

function readGitCommand(words: string[]): GitCommand | undefined {
  // A wrapper such as `sudo` may come first. After `echo`, or the `--` of `npm run`, the words are only text.
  const start = words.findIndex((word) => /(?:^|[\\/])git(?:\.exe)?$/.test(word));
  const wrapper = words.slice(0, start);
  if (start < 0 || wrapper.includes('echo') || wrapper.includes('--')) return undefined;
  let at = start + 1;
  while (words[at]?.startsWith('-')) at += ['-C', '-c', '--git-dir', '--work-tree'].includes(words[at] ?? '') ? 2 : 1;
  const [name = '', ...rest] = words.slice(at);
  if (wrapper.includes('xargs')) rest.push('$@');
  const args = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  const isFlag = (arg: string) => /^-./.test(arg);
  const isMessage = (i: number) => name === 'stash' && /^-\w*m$|^--message$/.test(args[i - 1] ?? '');
  return {
    name,
    flags: args.filter(isFlag).flatMap((arg) => (arg.startsWith('--') ? arg : [...arg.slice(1)].map((c) => `-${c}`))),
    operands: args.filter((arg, i) => !isFlag(arg) && !isMessage(i)),
    paths: rest.slice(args.length + 1),
  };
}

function effectOf(command: GitCommand): GitEffect {
  const { name, flags, operands, paths } = command;
  const has = (...wanted: string[]) => wanted.some((flag) => flags.includes(flag));
  switch (name) {
    case 'reset':
      return has('--hard') ? 'discards' : undefined;
    case 'clean':
      return has('-n', '--dry-run') ? undefined : 'discards';
    case 'restore':
      if (has('--staged', '-S') && !has('--worktree', '-W')) return undefined;
      return [...operands, ...paths].some(mayBeOurs) ? 'discards' : undefined;
    case 'checkout':
    case 'switch':
      return effectOfCheckout(command, has);
    default:
      return has('--abort') ? 'discards' : undefined;
  }
}

function effectOfCheckout({ name, operands, paths }: GitCommand, has: (...flags: string[]) => boolean): GitEffect {
  const makesBranch = has('-b', '-B', '-c', '-C', '--create', '--orphan');
  // The name of a new branch comes before the branch that it starts from.
  const [target = 'HEAD', ...more] = operands.slice(makesBranch ? 1 : 0);
  if (name === 'checkout' && !makesBranch) {
    if ([...more, ...paths].some(mayBeOurs)) return 'discards';
    if (paths.length > 0) return undefined;
    // Without `--`, the target may be a path too.
    if (mayBeOurs(target)) return isBuiltByShell(target) ? 'both' : 'discards';
    if (more.length > 0 || isPath(target)) return undefined;
  }
  if (has('-f', '--force', '--discard-changes')) return 'discards';
  return target === 'HEAD' ? undefined : 'sets aside';
}

/** In `git checkout NAME`, only the disk tells a file from a branch. A branch is often named like a folder. */
function isPath(operand: string): boolean {
  return /^\.|\*|\/$/.test(operand) || !!ignoreSystemError(() => statSync(operand).isFile());
}

/** Whether the path may be one of our files, or a folder or pattern that includes one. */
function mayBeOurs(path: string): boolean {
  // The Windows form of `basename` splits at both kinds of slash.
  const name = win32.basename(path);
  return isBuiltByShell(name) || ['.', '..', ':', '*', '*.md', ACTIVE, ARCHIVE, INTENT].includes(name);
}

/** The closing marks count too, since the last part of `$(ls src/)` is `)`. */
function isBuiltByShell(word: string): boolean {
  return /[$`)}]/.test(word);
}

/** The effect of each stash that the call makes. It has none if it is popped again. */
function effectsOfStashes(commands: GitCommand[], skipsPop: boolean): GitEffect[] {
  // A stash of other files is on the stack too, with no effect.
  const stack: GitEffect[] = [];
  for (const { operands, paths } of commands) {
    const [action = 'push', ...rest] = operands;
    const files = action === 'push' ? [...rest, ...paths] : [];
    if (action === 'push' || action === 'save') {
      stack.push(files.length === 0 || files.some(mayBeOurs) ? 'sets aside' : undefined);
    } else if (action === 'pop' || action === 'apply') {
      if (!skipsPop) stack.pop();
    } else if (action === 'drop' || action === 'clear') {
      if (stack.pop()) return ['discards'];
    }
  }
  return stack;
}

/** As in `git stash && npm test && git stash pop`. Not every host says that a call has failed, but git's output does. */
function mayHaveSkippedPop({ hasFailed, output }: Outcome): boolean {
  return hasFailed || (output.includes('Saved working directory') && !output.includes('Dropped '));
}
