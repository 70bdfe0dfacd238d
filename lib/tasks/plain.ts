// A short cut for tasks that stand exactly as the program wrote them, which most do. One pattern reads all four
// lines. It gives just what block.ts would, at a fraction of the cost, and a property test holds the two together.

import type { Block } from './block';
import type { Line } from './lines';
import { isWaiting } from './note';

const TIME = '(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ)';
const PLAIN = new RegExp(
  '^- (P[1-9]\\d{0,14}-A[1-9]\\d{0,14}): ([^\\n\\0]*)\\n' +
    '  - Status: (TODO|COMPLETED)\\n' +
    '  - Note:([^\\n\\0]*)\\n' +
    `  - Dates: (added ${TIME} as \\1(?:, completed ${TIME})?)$`,
);

export function readPlainBlock(lines: Line[], start: number): Block | undefined {
  // It must be followed by the end of the file, or by a blank line and then something that is not indented.
  const below = lines[start + 5]?.text[0] ?? (start + 5 < lines.length ? ' ' : '-');
  if (lines[start + 4]?.text || (below !== '-' && below !== '#')) return undefined;
  const match = PLAIN.exec(
    `${lines[start]?.text}\n${lines[start + 1]?.text}\n${lines[start + 2]?.text}\n${lines[start + 3]?.text}`,
  );
  const title = match?.[2]?.trim();
  if (!match || !title || title[0] === '~') return undefined;
  const status = match[3] as string;
  const note = (match[4] as string).trim();
  const todo = status === 'TODO';
  return {
    id: match[1],
    title,
    state: todo ? 'todo' : 'completed',
    status,
    note,
    waiting: todo && isWaiting(note),
    added: match[6],
    completed: todo ? undefined : match[7],
    box: undefined,
    start,
    end: start + 4,
    fields: {
      status: { at: start + 1, value: status },
      note: { at: start + 2, value: note },
      dates: { at: start + 3, value: match[5] as string },
    },
    secondStatus: undefined,
  };
}
