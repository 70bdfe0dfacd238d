// Puts changes into words, in under 2,000 characters. A notice says what is now so, and never who did it.
// All that a person typed is indented, so that it cannot pass for a line of ours.
//
//   P1-A1 is held, so stop work on it for now. Its Status is:
//     on hold
//   New in the Note of P1-A1:
//     do NOT touch the prod db
//   Next: P1-A2: Set the retention

import { clip, printable } from '../signal';
import { ACTIVE, INTENT } from '../system/root';
import { findAppendedWords } from '../tasks/compare';
import { isEmptyAnswer } from '../tasks/note-entries';
import { groupBy } from '../tasks/pairing';
import { isUpcoming, type Queue } from '../tasks/queue';
import type { State } from '../tasks/read/model';
import { indent } from '../tasks/show/as-typed';
import { clipEach } from '../tasks/show/details';
import { formatWhatNow } from '../tasks/show/overview';
import { formatUntickClause } from '../tasks/show/view';
import { type Change, fileOfChange } from './changes';
import { formatLosses, type Losses } from './git-losses';

/** In characters. The rest of the 2,000 is for the age fact, which may follow. */
const BUDGET = 1800;

/** The first of these at which the notice fits is used: how many statements, and the characters for the other parts. */
const SCALES = [
  { statements: 12, quotes: 1500, next: 1600 },
  { statements: 12, quotes: 1000, next: 600 },
  { statements: 6, quotes: 600, next: 600 },
  { statements: 3, quotes: 300, next: 0 },
  { statements: 1, quotes: 150, next: 0 },
];

/** After such a change the agent may have to take another task. */
const AFFECTS_NEXT: Change['part'][] = ['next', 'Status', 'presence', 'project', 'current project'];

export interface NoticeContext {
  losses: Losses | undefined;
  /** Undefined where active.md cannot be read, or the notice is not to end with the next task. */
  queue: Queue | undefined;
  /** Of the next task. */
  titleOnly: boolean;
  /** As much of the goal as the agent is sent, in one line. */
  goal: string;
  /** The lines that the notice starts with. They are never left out. */
  aboutIntent: string[];
}

/** One sentence, and the typed lines that it quotes. */
interface Statement {
  sentence: string;
  quotes: string[];
  /** Its first change. */
  change: Change;
}

export function formatNotice(changes: Change[], context: NoticeContext): string[] {
  const { losses, queue, titleOnly, goal, aboutIntent } = context;
  const isAboutTasks = [...changes, ...(losses?.changes ?? [])].some((change) => fileOfChange(change) === ACTIVE);
  const statements = toStatements(changes, goal);
  const hasNext = queue && changes.some(({ part }) => AFFECTS_NEXT.includes(part));
  let lines: string[] = [];
  for (const scale of SCALES) {
    const start = [
      ...aboutIntent,
      ...(isAboutTasks ? [`${ACTIVE} has changed.`] : []),
      ...formatStatements(statements.slice(0, scale.statements), scale.quotes),
      ...formatLeftOut(statements.slice(scale.statements)),
      ...formatReopening(changes),
    ];
    const end = hasNext
      ? [...formatOvertaken(queue, changes), ...formatWhatNow(queue, { budget: scale.next, titleOnly })]
      : [];
    const room = BUDGET - [...start, ...end].join('\n').length;
    lines = [...start, ...(losses ? formatLosses(losses, changes, room) : []), ...end].map(printable);
    if (lines.join('\n').length < BUDGET) break;
  }
  return lines;
}

/** Changes with the same sentence make one statement. Those that may stop work come first, so they are not left out. */
function toStatements(changes: Change[], goal: string): Statement[] {
  const isUrgent = ({ part }: Change) => Number(part === 'Status' || part === 'presence');
  // These need no statement, since the notice starts with `aboutIntent` and ends with the next task.
  const toState = changes.filter(({ part }) => part !== 'intent' && part !== 'next');
  const sorted = toState.sort((a, b) => isUrgent(b) - isUrgent(a));
  return [...groupBy(sorted, describe)].map(([sentence, same]) => {
    return { sentence: sentence as string, quotes: quoteAll(same, goal), change: same[0] as Change };
  });
}

const BY_STATE: Record<State, string> = {
  todo: 'is open',
  other: 'is held, so stop work on it for now',
  cancelled: 'is cancelled, so stop work on it',
  completed: 'is marked as completed, so stop work on it',
};

function describe(change: Change): string {
  const { part, subject = '', place, was, now, task } = change;
  switch (part) {
    case 'Status':
      return `${subject} ${BY_STATE[task?.state ?? 'todo']}. Its Status is:`;
    case 'presence':
      return now
        ? `${subject} is back in ${ACTIVE}.`
        : `${subject} is no longer in ${ACTIVE}, so stop work on that task.`;
    case 'title':
      return `The title of ${subject} is now:`;
    case 'id':
      return now ? `${was} is now ${now}.` : `${was} has lost its id. Run \`list\` to give it a new one.`;
    case 'project':
      return `${subject} is now in the project ${clip(now ?? '', 80)}.`;
    case 'heading':
      if (now) return `${subject} is now under ${clip(now, 120, 'end')}.`;
      return `${subject} is no longer under ${clip(was ?? '', 120, 'end')}.`;
    case 'Note':
    case 'text':
      return `${describeEdit(change)} in the ${part} of ${subject}:`;
    case 'heading text':
      return `${describeEdit(change)} in the text ${place}, for ${clip(subject, 60)}:`;
    case 'text for no open task':
      return `${describeEdit(change)} in the text ${place}, which is for no open task:`;
    case 'current project':
      return `The current project is now ${clip(now ?? '', 80)}.`;
    case 'goal':
      return `The goal in ${INTENT} is now:`;
    case 'intent':
    case 'next':
      return '';
  }
}

function describeEdit(change: Change): string {
  const { was, now } = change;
  if (now === undefined) return 'No longer';
  if (was === now) return 'Reordered';
  if (was?.trim() === now.trim()) return 'Indented differently';
  return was === undefined || isEmptyAnswer(was) || findAppended(change) ? 'New' : 'Reworded';
}

/** The changes are those of one statement, so they are all to the same part. */
function quoteAll(changes: Change[], goal: string): string[] {
  switch (changes[0]?.part) {
    case 'id':
    case 'project':
    case 'heading':
    case 'presence':
    case 'current project':
      return [];
    case 'goal':
      return [goal || '(none)'];
    case 'Note':
      return quoteEntries(changes);
    default:
      return quoteLines(changes);
  }
}

/** Entries that follow each other stay on one line, since the `|` between them may be part of a person's sentence. */
function quoteEntries(changes: Change[]): string[] {
  const entries = changes[0]?.task?.content.Note ?? [];
  const entryAfter = new Map(entries.map((entry, i) => [entry, entries[i + 1]]));
  const lines: string[] = [];
  for (const [i, change] of changes.entries()) {
    const follows = !!change.now && change.now === entryAfter.get(changes[i - 1]?.now ?? '');
    lines.push(follows ? `${lines.pop()} | ${quote(change)}` : quote(change));
  }
  return lines;
}

/** The lines keep their indents, relative to each other and to their earlier forms, since those matter in code. */
function quoteLines(changes: Change[]): string[] {
  const lines = changes.map(quote);
  const withEarlier = [...lines, ...changes.flatMap(({ was }) => was || [])];
  const smallestIndent = withEarlier.reduce((least, line) => Math.min(least, line.search(/\S|$/)), Infinity);
  return lines.map((line) => line.slice(smallestIndent));
}

function quote(change: Change): string {
  const appended = findAppended(change);
  return appended ? `… ${appended}` : (change.now ?? change.was ?? '');
}

/** People type at the end of the Note, and so add to the agent's last entry. Only the added words are quoted. */
function findAppended({ part, was, now }: Change): string | undefined {
  return part === 'Note' && was && now && !isEmptyAnswer(was) ? findAppendedWords(was, now) : undefined;
}

function formatStatements(statements: Statement[], budget: number): string[] {
  const clipped = clipEach(
    statements.map(({ quotes }) => quotes),
    budget,
  );
  return statements.flatMap(({ sentence, change }, i) => {
    const { lines = [], isWhole = true } = clipped[i] ?? {};
    return [sentence, ...indent(isWhole ? lines : [...lines, `(Clipped; see ${sourceOf(change)}.)`])];
  });
}

function formatLeftOut(statements: Statement[]): string[] {
  const sources = [...new Set(statements.map(({ change }) => sourceOf(change)))];
  return sources.length > 0 ? [`More has changed; see ${clip(sources.join(', '), 300)}.`] : [];
}

function sourceOf(change: Change): string {
  return change.task?.id ? `\`list ${change.task.id}\`` : fileOfChange(change);
}

/** Words may have been typed in a task just before the agent completed it, or since. */
function formatReopening(changes: Change[]): string[] {
  const stopped = new Set(changes.flatMap(({ part, subject }) => (part === 'Status' ? subject : [])));
  const isUnmet = ({ part, subject, task }: Change) =>
    ['title', 'Note', 'text'].includes(part) && task?.state === 'completed' && !stopped.has(subject);
  const unmet = changes.filter(isUnmet);
  if (unmet.length === 0) return [];
  const names = clip([...new Set(unmet.map(({ subject }) => subject))].join(', '), 60);
  const untick = formatUntickClause(unmet.flatMap(({ task }) => task ?? []));
  return [`Completed already: ${names}. If the work does not meet this, set the Status back to TODO${untick}.`];
}

/** Another task comes first now, but nothing is wrong with the one that was next. */
function formatOvertaken({ file, project }: Queue, changes: Change[]): string[] {
  const id = changes.findLast(({ part }) => part === 'next')?.was;
  const earlier = id && file.tasks.find((task) => task.id === id);
  if (!earlier || !isUpcoming(earlier) || earlier === project?.tasks.find(isUpcoming)) return [];
  return [`${id} is no longer next. If you are working on it, you may finish it first.`];
}
