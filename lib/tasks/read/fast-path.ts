// A shortcut for tasks that are exactly as the program wrote them, which most are.
// It gives the same result as block.ts, which a property test checks. It is here for speed:
// without it, `add` at 1,000 tasks takes more than twice as long.

import { type Line, textAt } from '../lines';
import { isWaiting } from '../note-entries';
import type { Block } from './model';
import { oneLine } from './paragraph';

const CANONICAL_ID = 'P[1-9]\\d{0,14}-A[1-9]\\d{0,14}';
const CANONICAL_TIME = '\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ';
const TITLE_LINE = new RegExp(`^- (${CANONICAL_ID}): ([^\\s~\\0][^\\0]*)$`);
const DATES_LINE = new RegExp(
  `^  - Dates: added (${CANONICAL_TIME}) as (${CANONICAL_ID})(?:, completed (${CANONICAL_TIME}))?$`,
);
const NOTE_LABEL = '  - Note:';

export function readCanonicalBlock(lines: Line[], start: number): Block | undefined {
  const end = start + 4;
  // No extra line may follow: only the end of the file, or a blank line and then a bullet or a heading.
  const below = end + 1 < lines.length ? lines[end + 1]?.text[0] : '-';
  if (end > lines.length || lines[end]?.text || (below !== '-' && below !== '#')) return undefined;

  const head = TITLE_LINE.exec(textAt(lines, start));
  const status = textAt(lines, start + 1);
  const noteLine = textAt(lines, start + 2);
  const dates = DATES_LINE.exec(textAt(lines, start + 3));
  const isTodo = status === '  - Status: TODO';
  if (!head || !dates || dates[2] !== head[1] || !(isTodo || status === '  - Status: COMPLETED')) return undefined;
  if (!noteLine.startsWith(NOTE_LABEL) || noteLine.includes('\0')) return undefined;

  const note = noteLine.slice(NOTE_LABEL.length).trim();
  const statusName = isTodo ? 'TODO' : 'COMPLETED';
  return {
    id: head[1],
    formerIds: [],
    title: (head[2] as string).trimEnd(),
    state: isTodo ? 'todo' : 'completed',
    status: statusName,
    typedStatus: statusName,
    remark: '',
    note,
    waiting: isTodo && isWaiting(note),
    added: dates[1],
    completed: isTodo ? undefined : dates[3],
    box: undefined,
    start,
    blockEnd: end,
    titleEnd: start + 1,
    fields: { status: oneLine(start + 1), note: oneLine(start + 2), dates: oneLine(start + 3) },
    secondStatus: undefined,
  };
}
