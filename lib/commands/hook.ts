// `hook HOST`: answers an agent host's event with the rule, the goal, the list, the age fact or a notice of changes.
// flows/report-changes.ts introduces the notices.
// It runs after every tool call, so the code for the reports is loaded only once there may be something to say.

import { join } from 'node:path';
import { AgePause } from '../flows/age-pause';
import { Conversation } from '../flows/conversation';
import type { Occasion } from '../flows/report-changes';
import { HOSTS, type Host, type Moment } from '../setup/hosts';
import { type Reply, render, type Signal, toFailure } from '../signal';
import { ignoreSystemError, isFile } from '../system/files';
import { ACTIVE, findRoot, findWorkTree } from '../system/root';
import { type HookEvent, readEvent } from '../system/stdin';
import { removeOldFiles } from '../system/temporary';
import { NO_CALL, readToolCall } from '../watch/tool-call';
import type { Args } from './table';

/** Hosts cut a hook's text near 10,000 characters, and a long edited rule must not push the list and the age out. */
const LONGEST_RULE = 6000;

/** The text for one moment, apart from the notice. */
interface Report {
  text: string;
  saysStale: boolean;
}

const NO_REPORT: Report = { text: '', saysStale: false };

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
  const text = Object.hasOwn(host.events, eventName) ? await answer(root, name, host, event) : '';
  return { output: text && `${JSON.stringify(host.reply(eventName, text))}\n` };
}

async function answer(root: string, name: string, host: Host, event: HookEvent): Promise<string> {
  const moment = host.events[String(event.hook_event_name)] as Moment;
  if (moment === 'start') removeOldFiles();
  // A subagent shares its parent's conversation id, but not its context. It has its own brief, and gets no notice.
  const subagent = event[host.subagentKey];
  const key = [root, name, event[host.conversationKey], subagent];
  const conversation = new Conversation(root, key);
  const occasion = toOccasion(host, moment, event);
  if (host.mayDropReply?.(event)) return answerWithoutRecord(root, host, moment, conversation, occasion);

  // The notice is taken first, so that an edit that comes too late for the start's list is in the next one.
  const notice = subagent ? '' : await takeNotice(conversation, occasion);
  const agePause = new AgePause(key);
  let report = NO_REPORT;
  if (moment === 'start') report = await atStart(root, host, conversation, notice);
  else if (moment === 'prompt') report = await reportAge(root);
  else if (await agePause.claimCheck()) report = await reportIfStale(root);
  if (report.saysStale) await agePause.recordStaleSaid();
  return (moment === 'start' ? report.text : `${notice}\n${report.text}`).trim();
}

/** The host may discard this reply, so nothing in it counts as said. A notice waits for a later event. */
async function answerWithoutRecord(
  root: string,
  host: Host,
  moment: Moment,
  conversation: Conversation,
  occasion: Occasion,
): Promise<string> {
  if (moment === 'tool') {
    await conversation.postpone(occasion.call);
    return '';
  }
  // The first snapshot has no notice to lose, and the later event needs it to compare with.
  if (!conversation.hasSnapshot) await takeNotice(conversation, occasion);
  const report = moment === 'start' ? await atStart(root, host, conversation, '') : await reportAge(root);
  return report.text.trim();
}

async function reportAge(root: string): Promise<Report> {
  return (await loadReports(root)).age();
}

/** Even a bug in the notice must not cost the agent its rule and its list. */
async function takeNotice(conversation: Conversation, occasion: Occasion): Promise<string> {
  const lines = await conversation.takeNotice(occasion).catch(() => []);
  return lines.join('\n');
}

function toOccasion(host: Host, moment: Moment, event: HookEvent): Occasion {
  const transcript = typeof event.transcript_path === 'string' ? event.transcript_path : undefined;
  if (moment !== 'tool') return { call: NO_CALL, reader: 'agent', isStart: moment === 'start', transcript };
  let reader: Occasion['reader'] = 'agent';
  if (host.subagentTool) reader = event.tool_name === host.subagentTool ? 'agentAfterSubagent' : 'unknown';
  return { call: readToolCall(event, host), reader, isStart: false, transcript };
}

/** A host may run hooks in the agent's working folder. That counts only if it is a worktree with its own active.md. */
function findProjectRoot({ projectVariable }: Host): string {
  const project = projectVariable && process.env[projectVariable];
  if (!project) return findRoot();
  const here = ignoreSystemError(findRoot); // The agent may have deleted the folder that it is in.
  const isWorktree = here && isFile(join(here, ACTIVE)) && isFile(join(findWorkTree(here) ?? here, '.git'));
  return isWorktree ? here : findRoot(project);
}

/** Both reports use one workspace, and so share git's time limit and its answers. An error is delivered as text. */
async function loadReports(root: string) {
  const { openWorkspace, QUICK } = await import('../system/workspace.js');
  const { listReport, ageReport } = await import('../flows/reports.js');
  let workspace: ReturnType<typeof openWorkspace> | undefined;
  const open = () => (workspace ??= openWorkspace({ ...QUICK, root }));
  const toReport = async (build: () => Promise<Signal & { stale?: boolean }>): Promise<Report> => {
    const signal = await build().catch(toFailure);
    return { text: render(signal), saysStale: 'stale' in signal && !!signal.stale };
  };
  return { list: () => toReport(async () => listReport(open())), age: () => toReport(async () => ageReport(open())) };
}

async function atStart(root: string, host: Host, conversation: Conversation, notice: string): Promise<Report> {
  const { ruleText } = await import('../setup/rule.js');
  const rule = host.loadsRule ? '' : `${ruleText(root).slice(0, LONGEST_RULE - notice.length)}\n`;
  const goal = (await import('../flows/goal.js')).formatGoal(root, () => conversation.readGoal());
  const reports = await loadReports(root);
  const list = await reports.list();
  const age = await reports.age();
  // A broken setting fails both reports with the same words.
  const parts = [rule, ...goal, ...(notice ? [notice] : []), list.text, age.text === list.text ? '' : age.text];
  return { text: parts.join('\n'), saysStale: age.saysStale };
}

async function reportIfStale(root: string): Promise<Report> {
  const age = await reportAge(root);
  return age.saysStale ? age : NO_REPORT;
}
