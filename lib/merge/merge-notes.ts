// Merges a note, entry by entry. The base shows which entries a side has removed. Where there is none, as after a
// squash merge, all entries of both sides are kept:
//
//   ours      tried A | ASK(decide): Red? | ANSWER: yes
//   theirs    tried A | tried B | ASK(decide): Red? | ANSWER:
//   result    tried A | ASK(decide): Red? | ANSWER: yes | tried B

import { exactKey } from '../tasks/compare';
import { failedRounds, formatItems, type Item, isOpen, itemsOf, withRounds } from '../tasks/note-entries';
import { subtract } from '../tasks/pairing';
import { mapThree, type Three } from './versions';

/** Our entries and then their new ones, without those that they removed. Open questions come last. */
export function mergeNotes(notes: Three<string>): string {
  const { base, ours, theirs } = mapThree(notes, itemsOf);
  const kept = without(ours, without(base, theirs));
  const added = without(without(theirs, base), without(ours, base));
  const closed = [...kept, ...added].filter((item) => !isOpen(item));
  // A side's open question stays only if that side has every answer to it, and so has asked it again.
  const stillOpen = (items: Item[], side: Item[]) =>
    items.filter((item) => isOpen(item) && countAnswers(side, item) >= countAnswers(closed, item));
  const merged = formatItems([...closed, ...stillOpen(kept, ours), ...stillOpen(added, theirs)]);
  // Each side may have its own count of failed rounds. The higher one stays.
  return notes.ours && notes.theirs ? withRounds(merged, failedRounds(merged)) : merged;
}

function countAnswers(items: Item[], question: Item): number {
  const asked = exactKey(question.text);
  return items.filter((item) => item.answer && !isOpen(item) && exactKey(item.text) === asked).length;
}

/** Removes one item for each of the others, since a note may repeat an entry. */
function without(items: Item[], others: Item[]): Item[] {
  return subtract(items, others, (item) => exactKey(formatItems([item])));
}
