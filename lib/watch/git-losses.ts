// `git reset --hard` erases a person's uncommitted edits, and `git checkout` may reopen a finished task. So after such
// a command, the notice also quotes what has gone from any open task, watched or not, and from any heading:
//
//   These words have gone:
//     Note of P1-A3: never touch prod
//   The git command may have done this, so put back what was not meant to go, and …

import { compareLines } from '../tasks/edits';
import { subtract } from '../tasks/pairing';
import { isUnfinished } from '../tasks/read/model';
import { formatTitle, indent } from '../tasks/show/as-typed';
import { clipLines } from '../tasks/show/details';
import { type Change, type Followed, linesOf } from './changes';
import type { Snapshot } from './snapshot';

const ADVICE =
  'The git command may have done this, so put back what was not meant to go, and do not redo work that is on another branch or in a stash.';

/** In characters: what this part of a notice takes besides its quotes, and what the quotes get at least. */
const OWN_WORDS = 200;
const SHORTEST_QUOTES = 200;

/** `toReport` is what the agent is told in any case. */
export function findLosses(before: Snapshot, after: Snapshot, followed: Followed[], toReport: Change[]): Change[] {
  const open = followed.filter((one) => isUnfinished(one.before) || isUnfinished(one.latest));
  const placeOf = new Map(before.texts.flatMap(({ place, lines }) => lines.map((line) => [line, place])));
  const ofTexts = compareLines(linesOf(before.texts), linesOf(after.texts)).map(
    (edit): Change => ({ ...edit, part: 'heading text', place: placeOf.get(edit.was ?? '') }),
  );
  const reported = (...parts: Change['part'][]) => toReport.filter(({ part }) => parts.includes(part));
  const changes = [...open.flatMap((one) => one.changes), ...ofTexts, ...reported('goal', 'current project')];
  // If no Status explains a new next task, git may have undone a person's order, or brought back an archived task.
  return [...changes.filter(isLoss), ...(reported('Status').length === 0 ? reported('next') : [])];
}

/** A Status that stops work is no loss, whatever it has replaced. A person's "stop" must not be put in doubt. */
function isLoss({ part, was, now, task }: Change): boolean {
  if (!was || now?.includes(was)) return false;
  if (part !== 'Status' || !task) return true;
  return was.startsWith('TODO') ? task.state === 'todo' : isUnfinished(task);
}

/** `stated` are the changes in the rest of the notice. What that quotes as gone is not quoted again. */
export function formatLosses(losses: Change[], stated: Change[], room: number): string[] {
  if (losses.length === 0) return [];
  const quoted = stated.filter(({ part, now }) => !now && ['Note', 'text', 'heading text'].includes(part));
  const unquoted = subtract(losses, quoted, ({ place, subject, was }) => `${place ?? subject} ${was}`);
  const { lines, isWhole } = clipLines(unquoted.flatMap(quoteLoss), Math.max(room - OWN_WORDS, SHORTEST_QUOTES));
  if (lines.length === 0) return [ADVICE];
  return [isWhole ? 'These words have gone:' : 'These words, and more, have gone:', ...indent(lines), ADVICE];
}

function quoteLoss({ part, subject, place, was = '', task }: Change): string[] {
  if (part === 'next') return [];
  if (part === 'presence' && task) {
    const { Status, Note, text } = task.content;
    return [`task ${formatTitle({ id: task.id, title: was })} [${Status}]`, ...indent([...Note, ...text])];
  }
  if (place) return [`text ${place}: ${was.trim()}`];
  return [`${subject ? `${part} of ${subject}` : part}: ${was.trim()}`];
}
