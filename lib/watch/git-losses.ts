// `git reset --hard` erases a person's uncommitted edits, and `git checkout` may reopen a finished task. So after such
// a command, the notice also quotes what has gone from any open task, watched or not, and from any heading. Its advice
// depends on what the command can do (see git-effect.ts):
//
//   These words have gone:
//     Note of P1-A3: never touch prod
//   The git command may have done this, so put back what was not meant to go.

import { compareLines } from '../tasks/edits';
import { subtract } from '../tasks/pairing';
import { isUnfinished } from '../tasks/read/model';
import { remarkOf, statusState } from '../tasks/read/syntax';
import { formatTitle, indent } from '../tasks/show/as-typed';
import { clipLines } from '../tasks/show/details';
import { type Change, type Comparison, linesOf } from './changes';
import type { GitEffect } from './git-effect';
import { isNextExpected } from './next-task';
import { findNext, type TaskSnapshot } from './snapshot';

const PUT_BACK = 'The git command may have done this, so put back what was not meant to go.';
const DO_NOT_RETYPE =
  'The git command may have done this. The stash or the branch that was left may have what has gone, so do not retype it.';
const LOOK_FIRST =
  'The git command may have done this. Unless the stash or the branch that was left has it, put back what was not meant to go.';
const DO_NOT_REDO = 'Do not redo work that is finished there.';
const CHECK_WORK =
  'The work of a completed task may have gone too. Complete it again only if that work is still there.';

/** In characters: what this part of a notice takes besides its quotes and advice, and what the quotes get at least. */
const OWN_WORDS = 60;
const SHORTEST_QUOTES = 200;

export interface Losses {
  changes: Change[];
  advice: string;
}

/** Undefined if nothing has gone, or git cannot have taken it. `toReport` is what the agent is told in any case. */
export function findLosses(comparison: Comparison, toReport: Change[]): Losses | undefined {
  const effect = comparison.call.gitEffect;
  if (!effect) return undefined;
  const changes = findLostChanges(comparison, toReport).filter((change) => !comparison.own.has(change));
  return changes.length > 0 ? { changes, advice: chooseAdvice(effect, comparison) } : undefined;
}

function chooseAdvice(effect: GitEffect, comparison: Comparison): string {
  if (effect === 'sets aside') return mayBeRejection(comparison) ? DO_NOT_RETYPE : `${DO_NOT_RETYPE} ${DO_NOT_REDO}`;
  const advice = effect === 'discards' ? PUT_BACK : LOOK_FIRST;
  // Putting a Status back does not bring back the code that was discarded with it.
  const hasLostCompletion = comparison.followed.some(
    ({ before, latest }) => before.state === 'completed' && latest.state === 'todo',
  );
  return hasLostCompletion && !mayBeRejection(comparison) ? `${advice} ${CHECK_WORK}` : advice;
}

function findLostChanges(comparison: Comparison, toReport: Change[]): Change[] {
  const { before, after, followed } = comparison;
  const open = followed.filter((one) => isUnfinished(one.before) || isUnfinished(one.latest));
  const placeOf = new Map(before.texts.flatMap(({ place, lines }) => lines.map((line) => [line, place])));
  const ofTexts = compareLines(linesOf(before.texts), linesOf(after.texts)).map(
    (edit): Change => ({ ...edit, part: 'heading text', place: placeOf.get(edit.was ?? '') }),
  );
  const reported = (...parts: Change['part'][]) => toReport.filter(({ part }) => parts.includes(part));
  const changes = [...open.flatMap((one) => one.changes), ...ofTexts, ...reported('goal', 'current project')];
  // If nothing explains a new next task, git may have undone a person's order, or brought back an archived task.
  const isNextExplained = isNextExpected(comparison) || reported('Status').length > 0;
  return [...changes.filter(isLoss), ...(isNextExplained ? [] : reported('next'))];
}

function isLoss(change: Change): boolean {
  const { part, was, now } = change;
  const hasLostWords = part !== 'id' && !!was && !now?.includes(was);
  return hasLostWords && !isNewStop(change);
}

/** The task is now finished, or was open and is now held. That may be a person's "stop", so it is not put in doubt. */
function isNewStop({ part, was = '', task }: Change): boolean {
  if (part !== 'Status' || !task) return false;
  return !isUnfinished(task) || (task.state === 'other' && statusState(was) === 'todo');
}

/** A person rejects work by reopening its task and saying why. So a task that is back with new words may need redoing. */
function mayBeRejection({ after, followed, own }: Comparison): boolean {
  const next = findNext(after);
  const isNextNew = next && !followed.some((one) => one.after === next);
  if (isNextNew && hasWords(next)) return true;
  return followed.some(({ before, latest, changes }) => {
    const isBack = latest === next || (!isUnfinished(before) && isUnfinished(latest));
    return isBack && changes.some((change) => addsWords(change) && !own.has(change));
  });
}

/** Whether it has more than a title and a plain Status. */
function hasWords({ content: { Status, Note, text } }: TaskSnapshot): boolean {
  return Note.length > 0 || text.length > 0 || remarkOf(Status) !== '';
}

/** Whether the change puts new words in its task's title, its Note, its text or the remark of its Status. */
function addsWords({ part, was = '', now }: Change): boolean {
  if (!['title', 'Status', 'Note', 'text'].includes(part)) return false;
  const words = part === 'Status' ? remarkOf(now ?? '') : now;
  return !!words && !was.includes(words);
}

/** `stated` are the changes in the rest of the notice. What that quotes as gone is not quoted again. */
export function formatLosses({ changes, advice }: Losses, stated: Change[], room: number): string[] {
  const quoted = stated.filter(({ part, now }) => !now && ['Note', 'text', 'heading text'].includes(part));
  const unquoted = subtract(changes, quoted, ({ place, subject, was }) => `${place ?? subject} ${was}`);
  const budget = Math.max(room - OWN_WORDS - advice.length, SHORTEST_QUOTES);
  const { lines, isWhole } = clipLines(unquoted.flatMap(quoteLoss), budget);
  if (lines.length === 0) return [advice];
  return [isWhole ? 'These words have gone:' : 'These words, and more, have gone:', ...indent(lines), advice];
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
