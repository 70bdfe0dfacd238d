// Runs git, which only ever reads the user's repository. Its answers must not depend on the user's configuration or
// environment, and all calls of one command share a timeout, so that a slow repository cannot block an agent.

import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { systemCode } from '../signal';
import { elapsed } from './clock';
import { FROM_PATH_ONLY, killProcessTree, OWN_GROUP } from './process-tree';
import { findWorkTree } from './root';
import type { GitSession } from './workspace';

/** Git is missing, failed or was slow. The message is its reason. */
export class GitError extends Error {
  constructor(
    message: string,
    readonly exitCode?: number | null,
  ) {
    super(message);
  }
}

/** For `catch`: gives `fallback` on a GitError, and rethrows any other error. */
export function ifGitFails<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof GitError) return fallback;
    throw error;
  };
}

/** What a git hook inherits, and whatever else would point git elsewhere or change how it reads a path. */
const INHERITED =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|(SHALLOW|GRAFT)_FILE|\w+_PATHSPECS|TRACE\w*)$/;

const CONFIG = [
  'diff.ignoreSubmodules=none',
  'diff.relative=false',
  'core.fsmonitor=false',
  // `merge` writes to a temporary repository, which would run the user's global hooks. The last two are for hooks that
  // newer versions of git take from the configuration.
  'core.hooksPath=/dev/null',
  'hook.post-index-change.enabled=false',
  'hook.reference-transaction.enabled=false',
  'log.follow=false',
  'log.showSignature=false',
  'i18n.logOutputEncoding=UTF-8',
];

function environmentAt(folder: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    LC_ALL: 'C',
    GIT_FLUSH: '0',
    GIT_OPTIONAL_LOCKS: '0',
    // In a partial clone git would fetch what it lacks. Versions that do not know the first setting obey the second.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_TERMINAL_PROMPT: '0',
    NoDefaultCurrentDirectoryInExePath: '1',
    // Without a ceiling, git would skip a damaged repository and use one further up.
    GIT_CEILING_DIRECTORIES: dirname(findWorkTree(folder) ?? folder),
  };
}

/** Git's standard output. It is cached by its arguments for the rest of the command. */
export function runGit(session: GitSession, folder: string, ...args: string[]): Promise<Buffer> {
  const question = [folder, ...args].join('\0');
  const answer = session.answers.get(question) ?? spawnGit(session, folder, args);
  session.answers.set(question, answer);
  return answer;
}

function spawnGit(session: GitSession, folder: string, args: string[]): Promise<Buffer> {
  const { seconds, spent = 0 } = session;
  const start = elapsed();
  return new Promise<Buffer>((resolve, reject) => {
    const child = spawn('git', ['-C', folder, ...CONFIG.flatMap((setting) => ['-c', setting]), ...args], {
      ...FROM_PATH_ONLY,
      env: environmentAt(folder),
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: OWN_GROUP,
    });
    const output: Buffer[] = [];
    let errors = '';
    const timer = setTimeout(
      () => {
        if (child.pid) killProcessTree(child.pid);
        reject(new GitError(`git did not answer within ${seconds} s`));
      },
      Math.max(seconds * 1000 - spent, 1),
    );
    child.on('error', (error) => {
      clearTimeout(timer);
      reject(new GitError(`git could not be started (${systemCode(error)})`));
    });
    child.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => {
      if (errors.length < 4096) errors += chunk;
    });
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      if (code === 0) return resolve(Buffer.concat(output));
      const reason = /^fatal: .*/m.exec(errors)?.[0] ?? errors.trim().split('\n')[0]?.slice(0, 300);
      reject(new GitError(`git failed: ${reason || (signal ?? `exit ${code}`)}`, code));
    });
  }).finally(() => {
    session.spent = Math.max(session.spent ?? 0, spent + elapsed() - start);
  });
}

/** Like `Promise.all`, but it leaves no git running, and of several failures always gives the first in order. */
export async function allInOrder<T extends readonly unknown[] | []>(calls: T) {
  await Promise.allSettled(calls);
  for (const call of calls) await call;
  return Promise.all(calls);
}
