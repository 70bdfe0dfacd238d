// `check`: tests that work can start. It writes nothing, and reports every failure at once, the most basic first.

import { accessSync, constants } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describeConflicts } from '../flows/conflict';
import { readTaskFile } from '../flows/store';
import { findSecrets } from '../secrets';
import { readWiredHooks } from '../setup/hooks';
import { HOSTS } from '../setup/hosts';
import { openJson } from '../setup/json';
import { Failure, ok, type Signal, toFailure } from '../signal';
import { now } from '../system/clock';
import { isFile, readIfPresent, realPath } from '../system/files';
import { runGit } from '../system/git';
import { ACTIVE, findRoot, findWorkTree, INTENT, portablePath, RULE, rejectWrongCase } from '../system/root';
import { parseSettings, readManifest, type Settings } from '../system/settings';
import { runShell } from '../system/shell';
import { readProjectOverride, type Workspace } from '../system/workspace';
import { decode } from '../tasks/encoding';
import { findSameIds } from '../tasks/identity';
import { joinLines } from '../tasks/lines';
import { findTask, toQueue } from '../tasks/queue';
import { formatAllWarnings } from '../tasks/show/warnings';
import { SCRIPTED_COMMANDS } from './table';

const MAX_FAILURES = 100;

/** Collects failures instead of throwing them, so that one does not hide the next. */
class Findings {
  readonly lines: string[] = [];
  readonly warnings: string[] = [];
  failures = 0;

  fail(text: string, details: string[] = []): void {
    if (++this.failures > MAX_FAILURES) return;
    this.lines.push(`${this.failures}. Failed: ${text}`, ...details.map((line) => `   ${line}`));
  }

  async must<T>(action: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await action();
    } catch (error) {
      this.fail(toFailure(error).message);
      return undefined;
    }
  }
}

export async function run(): Promise<Signal> {
  const root = findRoot();
  const found = new Findings();
  // Not `openWorkspace`, which would stop at the first invalid setting.
  const defaults: Workspace = {
    root,
    settings: parseSettings({}),
    now: 0,
    projectOverride: readProjectOverride(),
    git: { seconds: 10, answers: new Map() },
  };
  await found.must(() => checkWritable(defaults));
  if (isFile(join(root, ACTIVE))) await found.must(() => checkTasks(defaults, found));
  const settings = (await found.must(() => parseSettings(readManifest(root)))) ?? defaults.settings;
  await found.must(now);
  await found.must(() => rejectWrongCase(root, INTENT));
  await found.must(() => checkForConflicts(defaults, found));
  for (const file of settings.watch.keys()) await found.must(() => checkForKeys(root, file, found));
  await runUserChecks(root, settings, found);
  for (const host of HOSTS.keys()) await found.must(() => checkHooks(root, host, found));

  const warnings = [
    ...found.warnings,
    ...(await findSetupWarnings(defaults, settings)).map((text) => `Warning: ${text}.`),
  ];
  if (found.failures === 0) return ok('CHECK', [...warnings, 'Work can start.']);
  throw new Failure('CHECK', ...found.lines, ...warnings, 'Fix the failures from the top, then run `check` again.');
}

async function checkWritable(workspace: Workspace): Promise<void> {
  const file = realPath(join(workspace.root, ACTIVE));
  if (!isFile(file)) {
    await readTaskFile(workspace); // It throws a more exact error for a name in the wrong case, or a deleted file.
    throw new Failure('CHECK', `There is no ${ACTIVE}.`, 'Run `init`, or add a task.');
  }
  for (const path of [file, dirname(file)]) accessSync(path, constants.W_OK);
}

async function checkTasks(workspace: Workspace, found: Findings): Promise<void> {
  const queue = toQueue(await readTaskFile(workspace, { wholeArchive: true }), workspace.projectOverride);
  for (const [first] of findSameIds(queue.file.tasks).slice(0, 20)) {
    await found.must(() => findTask(queue.file, first?.id ?? ''));
  }
  found.warnings.push(...formatAllWarnings(queue));
}

async function checkForConflicts(workspace: Workspace, found: Findings): Promise<void> {
  for (const line of (await describeConflicts(workspace)).values()) found.fail(line);
}

function checkForKeys(root: string, file: string, found: Findings): void {
  const bytes = isFile(resolve(root, file)) && readIfPresent(resolve(root, file));
  const text = joinLines(bytes ? decode(bytes, file) : []);
  for (const { kind, at } of findSecrets(text).slice(0, MAX_FAILURES)) {
    const line = text.slice(0, at).split('\n').length;
    // As a pre-commit hook, this reads the working file. The staged copy keeps the key until it is staged again.
    const cure = 'Remove it, and replace the key. If the file is staged, stage it again';
    found.fail(`${file} line ${line} holds ${kind}. ${cure}.`);
  }
}

async function runUserChecks(root: string, { checks }: Settings, found: Findings): Promise<void> {
  for (const command of checks) {
    const { result, how, output } = await runShell(root, command, 60);
    if (result !== 'passed') found.fail(`\`${command}\` ${how}.`, output.lines);
    if (result === 'interrupted') return;
  }
}

function checkHooks(root: string, host: string, found: Findings): void {
  const hooks = `hooks in ${HOSTS.get(host)?.settings}`;
  const { targets, hasOldLine } = readWiredHooks(root, host);
  for (const target of targets.filter((path) => !isFile(path))) {
    const cure = `Install the package, or run \`init ${host}\``;
    found.fail(`The ${hooks} call ${portablePath(root, target)}, which is missing. ${cure}.`);
  }
  if (hasOldLine) found.warnings.push(`Warning: an earlier version wrote the ${hooks}; run \`init\`.`);
}

/** What is missing, but does not stop the work. */
async function findSetupWarnings({ root, git }: Workspace, { watch }: Settings): Promise<string[]> {
  const noGit = findWorkTree(root)
    ? await runGit(git, root, 'rev-parse', '--git-dir').then(
        () => [],
        (error: Error) => [`${error.message}; ages will be unknown`],
      )
    : ['there is no git repository, so ages go by modification time'];
  const missing = (files: string[]) => files.filter((file) => !isFile(resolve(root, file)));
  const scripts = missingScripts(root);
  return [
    ...noGit,
    ...missing([...watch.keys()]).map((file) => `the watched file ${file} is missing`),
    ...(scripts.length > 0 ? [`package.json lacks the scripts ${scripts.join(', ')}; run \`init\``] : []),
    ...missing([RULE]).map(
      (file) => `the rule ${file} is missing; restore it from git, or run \`init\` as you did at first`,
    ),
  ];
}

function missingScripts(root: string): string[] {
  try {
    const scripts = openJson('package.json', readIfPresent(join(root, 'package.json'))).objectAt('scripts');
    return SCRIPTED_COMMANDS.map((name) => `task:${name}`).filter((name) => !(name in scripts));
  } catch {
    return []; // An invalid package.json is among the failures already.
  }
}
