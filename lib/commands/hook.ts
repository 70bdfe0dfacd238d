// `hook HOST`: answers an agent host's event with the rule, the goal, the list, the age fact or an edit of a task.
// It runs after every tool call, so the code for the reports is loaded only once there may be something to say.

import { join } from 'node:path';
import type { Snapshot } from '../flows/changes';
import { HOSTS, type Host } from '../setup/hosts';
import { isExpected, printable, type Reply, render, toFailure } from '../signal';
import { MINUTE, now } from '../system/clock';
import { ignoreSystemError, isFile, versionOfFile } from '../system/files';
import { ACTIVE, findRoot, findWorkTree } from '../system/root';
import { openStamp, type StampFile } from '../system/stamps';
import { type HookEvent, readEvent } from '../system/stdin';
import type { Args } from './table';

const CHECK_AGE_EVERY = 5 * MINUTE;
const REPEAT_STALE_AFTER = 30 * MINUTE;

interface Stamp {
  /** While this lasts, the ages are not checked. */
  agePause?: { from: number; until: number };
  /** The version of active.md that was last read, and what was in it. */
  version?: string;
  snapshot?: Snapshot;
}

/** Hosts cut a hook's text near 10,000 characters, and a long edited rule must not push the list and the age out. */
const LONGEST_RULE = 6000;

/** Where this throws, `dispatch` answers with nothing. */
export async function run({ words: [name = ''] }: Args): Promise<Reply> {
  const named = HOSTS.get(name);
  const event = named && (await readEvent());
  if (!event) return { output: '' };
  const eventName = String(event.hook_event_name);
  const root = findProjectRoot(named);
  const sender = named.otherSender?.(event);
  // One host may run another's hooks. If it has a hook of its own too, it would get everything twice.
  if (sender && (await import('../setup/hooks.js')).isWired(root, sender, eventName)) return { output: '' };
  const host = HOSTS.get(sender ?? name) as Host;
  const moment = host.events[eventName];
  // A subagent shares its parent's conversation id, but not its context.
  const stampFile = openStamp<Stamp>(JSON.stringify([root, name, event[host.conversationKey], event.agent_id]));
  let text = '';
  if (moment === 'start') {
    // First, so that an edit that comes too late for the list is reported after the first tool call.
    stampFile.save((await checkForEdits(root, stampFile.read() ?? {}, event)).stamp);
    text = await atStart(root, { withRule: !host.loadsRule });
  }
  if (moment === 'prompt') text = render(await (await loadReports(root)).age().catch(toFailure));
  if (moment === 'tool') text = await afterTool(root, stampFile, event);
  return { output: text && `${JSON.stringify(host.reply(eventName, text.trimEnd()))}\n` };
}

/** A host may run hooks in the agent's working folder. That counts only if it is a worktree with its own active.md. */
function findProjectRoot({ projectVariable }: Host): string {
  const project = projectVariable && process.env[projectVariable];
  if (!project) return findRoot();
  const here = ignoreSystemError(findRoot); // The agent may have deleted the folder that it is in.
  const isWorktree = here && isFile(join(here, ACTIVE)) && isFile(join(findWorkTree(here) ?? here, '.git'));
  return isWorktree ? here : findRoot(project);
}

/** Both reports use one workspace, and so share git's time limit and its answers. */
async function loadReports(root: string) {
  const { openWorkspace, QUICK } = await import('../system/workspace.js');
  const { listReport, ageReport } = await import('../flows/reports.js');
  let workspace: ReturnType<typeof openWorkspace> | undefined;
  const open = () => (workspace ??= openWorkspace({ ...QUICK, root }));
  return { list: async () => listReport(open()), age: async () => ageReport(open()) };
}

async function atStart(root: string, { withRule }: { withRule: boolean }): Promise<string> {
  const { ruleText } = await import('../setup/rule.js');
  const rule = withRule ? `${ruleText(root).slice(0, LONGEST_RULE)}\n` : '';
  const goal = (await import('../flows/intent.js')).formatGoal(root);
  const reports = await loadReports(root);
  // An error is delivered as text, with its token.
  const list = render(await reports.list().catch(toFailure));
  const age = render(await reports.age().catch(toFailure));
  // A broken setting fails both reports with the same words.
  return [rule, ...goal, list, age === list ? '' : age].join('\n').trim();
}

/** With nowhere to save its stamp it would repeat itself at every call, so then it stays silent. */
async function afterTool(root: string, stampFile: StampFile<Stamp>, event: HookEvent): Promise<string> {
  const before = stampFile.read() ?? {};
  const time = now();
  const { stamp, text: edits } = await checkForEdits(root, before, event);
  // A clock that was set back ends the pause.
  const isPaused = before.agePause && before.agePause.from <= time && time < before.agePause.until;
  if (isPaused && stamp === before) return '';
  if (isPaused) {
    const isSaved = stampFile.save(stamp);
    return isSaved ? edits : '';
  }

  const pauseFor = (length: number) => stampFile.save({ ...stamp, agePause: { from: time, until: time + length } });
  if (!pauseFor(CHECK_AGE_EVERY)) return '';
  const staleAge = await reportIfStale(root);
  if (staleAge) pauseFor(REPEAT_STALE_AFTER);
  return edits + staleAge;
}

/** While active.md is unchanged, this costs one `stat` and returns the same stamp. Subagents are told nothing. */
async function checkForEdits(root: string, stamp: Stamp, event: HookEvent): Promise<{ stamp: Stamp; text: string }> {
  const version = event.agent_id ? undefined : versionOfFile(join(root, ACTIVE));
  if (!version || version === stamp.version) return { stamp, text: '' };
  const { findChanges } = await import('../flows/changes.js');
  const { lines, snapshot } = await findChanges(root, stamp.snapshot, event);
  return { stamp: { ...stamp, version, snapshot }, text: lines.map((line) => `${printable(line)}\n`).join('') };
}

async function reportIfStale(root: string): Promise<string> {
  try {
    const age = await (await loadReports(root)).age();
    return age.stale ? render(age) : '';
  } catch (error) {
    if (isExpected(error)) return '';
    throw error;
  }
}
