// A title or a field may be wrapped over several lines, by a formatter or by hand. This reads it as one line again.
//
//   - P1-A1: Paint the north wall and          the title is "Paint the north wall and the gate"
//     the gate
//     - Note: ASK(decide): Green or            the note is "ASK(decide): Green or blue? | ANSWER:"
//       blue? | ANSWER:
//     - Dates: added 2026-12-25T05:14:07Z
//       as P1-A1
//       Use the wide brush.                    this is not part of a date, so it stays an extra line

import { readCounter } from '../ids';
import type { Line } from '../lines';
import { splitDates } from './dates';
import { describeLine, infoAt } from './markdown';
import type { Fields, LineInfo, Paragraph } from './model';
import { readFieldLabel, statusState } from './syntax';

export function oneLine(at: number): Paragraph {
  return { at, end: at + 1 };
}

export function isWithin(paragraph: Paragraph | undefined, at: number): boolean {
  return !!paragraph && paragraph.at <= at && at < paragraph.end;
}

/** The content of its lines, without their bullet and indent, joined by spaces. */
export function joinParagraph(infos: LineInfo[], { at, end }: Paragraph): string {
  return infos
    .slice(at, end)
    .map(({ content }) => content.trim())
    .join(' ');
}

/** What follows the label, such as `Note:`. */
export function fieldValue(infos: LineInfo[], field: Paragraph | undefined): string {
  return (field && readFieldLabel(joinParagraph(infos, field))?.value) ?? '';
}

/**
 * Like `fieldValue`, from the lines themselves. The lines that fast-path.ts has read have no `LineInfo` of their own.
 */
export function readField(lines: Line[], field: Paragraph | undefined): string {
  const infos = field ? lines.slice(field.at, field.end).map(({ text }) => describeLine(text)) : [];
  return fieldValue(infos, { at: 0, end: infos.length });
}

/**
 * The position after the lines that could continue a sentence. After wrapping, one may start with a `<!-- comment -->`.
 */
export function pastRunningText(infos: LineInfo[], from: number): number {
  const runsOn = ({ kind, content }: LineInfo) =>
    kind === 'text' || (kind === 'hiddenStart' && /^<!--.*-->/.test(content) && !readCounter(content));
  let at = from;
  while (runsOn(infoAt(infos, at))) at++;
  return at;
}

/** A block's title and fields, given by their first lines, each extended over the lines that it wraps onto. */
export function unwrapParagraphs(
  infos: LineInfo[],
  start: number,
  firstLines: Fields,
  blockEnd: number,
): { title: Paragraph; fields: Fields } {
  const { status, note, dates } = firstLines;
  const fieldStarts = [status, note, dates].flatMap((field) => field?.at ?? []);
  const unwrap = ({ at }: Paragraph): Paragraph => ({ at, end: findEndOfWrap(infos, at, fieldStarts, blockEnd) });
  // A heading cannot be wrapped.
  const title = infoAt(infos, start).kind === 'bullet' ? unwrap(oneLine(start)) : oneLine(start);
  return {
    title,
    fields: {
      status: status && withoutTextBelowStatus(infos, unwrap(status)),
      note: note && unwrap(note),
      dates: dates && withoutTextBelowDates(infos, unwrap(dates)),
    },
  };
}

function findEndOfWrap(infos: LineInfo[], at: number, fieldStarts: number[], blockEnd: number): number {
  const limit = Math.min(pastRunningText(infos, at + 1), blockEnd, ...fieldStarts.filter((start) => start > at));
  // All text between it and the next field is a wrap.
  if (fieldStarts.includes(limit)) return limit;
  // Elsewhere a wrap has a deeper indent, and is not a quote or table row.
  const isWrap = ({ kind, indent, content }: LineInfo) =>
    kind === 'text' && indent > infoAt(infos, at).indent && !/^>|^\|.*\|\s*$/.test(content);
  let end = at + 1;
  while (end < limit && isWrap(infoAt(infos, end))) end++;
  return end;
}

/** `Status: TODO` above a line of text is still TODO, although `Status: in` above `progress` is one status. */
function withoutTextBelowStatus(infos: LineInfo[], status: Paragraph): Paragraph {
  const firstLine = fieldValue(infos, oneLine(status.at));
  const isKnownOnlyAlone = statusState(firstLine) !== 'other' && statusState(fieldValue(infos, status)) === 'other';
  return firstLine && isKnownOnlyAlone ? oneLine(status.at) : status;
}

/** The Dates field is the last, so people type below it. It keeps only the lines that start before its dates end. */
function withoutTextBelowDates(infos: LineInfo[], dates: Paragraph): Paragraph {
  const afterDates = splitDates(fieldValue(infos, dates)).after;
  const endOfDates = joinParagraph(infos, dates).length - afterDates.length;
  // Where the line at `end` starts in the joined text, in which a space follows each line.
  let offset = 0;
  let end = dates.at;
  do {
    offset += infoAt(infos, end).content.trim().length + 1;
    end++;
  } while (end < dates.end && offset < endOfDates);
  return { at: dates.at, end };
}
