// Runs the user's own commands (`verify`, `notify`, `checks`) as npm runs scripts, and leaves nothing running.

import { spawn } from 'node:child_process';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { startCapture } from './capture';
import { type Excerpt, excerptOf } from './excerpt';
import { ignoreSystemError } from './files';
import { killProcessTree, OWN_GROUP } from './process-tree';
import { foldersUpFrom } from './root';

interface Outcome {
  result: 'passed' | 'failed' | 'unstartable' | 'interrupted';
  /** Such as "exited with 2". */
  how: string;
  /** Standard error is included. */
  output: Excerpt;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Users' text goes in `variables`, never in the command. */
export async function runShell(root: string, command: string, seconds: number, variables = {}): Promise<Outcome> {
  const capture = ignoreSystemError(startCapture);
  if (!capture)
    return {
      result: 'unstartable',
      how: `could not be started, as ${tmpdir()} cannot be written`,
      output: excerptOf(''),
    };
  const ending = await runToEnd(seconds, () =>
    spawn(command, {
      cwd: root,
      env: { ...environmentOfScripts(root), ...variables },
      stdio: ['ignore', capture.fd, capture.fd],
      shell: true,
      detached: OWN_GROUP,
      windowsHide: true,
    }),
  );
  return { ...ending, output: excerptOf(capture.finish()) };
}

/** Like npm, it puts the programs of node_modules first on the PATH. Windows may spell that variable `Path`. */
function environmentOfScripts(root: string): NodeJS.ProcessEnv {
  const name = Object.keys(process.env).find((key) => /^path$/i.test(key)) ?? 'PATH';
  const local = foldersUpFrom(root).map((folder) => join(folder, 'node_modules', '.bin'));
  const inherited = Object.entries(process.env).filter(([key, value]) => !isFromSilentFlag(key, value));
  return { ...Object.fromEntries(inherited), [name]: [...local, process.env[name] ?? []].flat().join(delimiter) };
}

/** `npm run -s` passes its flag on in a variable, which would hide the errors of an npm or pnpm in the command. */
function isFromSilentFlag(variable: string, value: string | undefined): boolean {
  return /^p?npm_config_(?:loglevel|reporter)$/i.test(variable) && value === 'silent';
}

/** A command is over when its shell exits, times out or is interrupted. Children that still run are then ended. */
function runToEnd(seconds: number, start: () => ReturnType<typeof spawn>): Promise<Omit<Outcome, 'output'>> {
  return new Promise((resolve) => {
    const end = (result: Outcome['result'], how: string) => {
      clearTimeout(timer);
      for (const signal of SIGNALS) process.off(signal, interrupt);
      child.removeAllListeners('exit');
      if (child.pid) killProcessTree(child.pid);
      resolve({ result, how });
    };
    const interrupt = () => end('interrupted', 'was interrupted');
    for (const signal of SIGNALS) process.on(signal, interrupt);
    const timer = setTimeout(() => end('failed', `was stopped after ${seconds} s`), seconds * 1000);
    const child = start();
    child.on('error', () => end('unstartable', 'could not be started'));
    child.on('exit', (code, signal) => {
      if (code === 126 || code === 127) end('unstartable', `could not be started (exit ${code})`);
      else end(code === 0 ? 'passed' : 'failed', signal ? `was ended by ${signal}` : `exited with ${code}`);
    });
  });
}
