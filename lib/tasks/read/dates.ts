// The Dates field: `added 2026-12-25T05:14:07Z as P1-A1, completed 2026-12-25T07:02:41Z`.
// It repeats the id only to make the block's last line unique. Where two blocks end alike, git can merge without a
// conflict and still put a note on the wrong task. A task that `merge` has renumbered keeps its old id:
// `added … as P1-A5, was P1-A3`.

import { normalizeId } from '../ids';

const TIME = '\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?(?:Z|[+-]\\d\\d:?\\d\\d)?)?';
export const ADDED_DATE = new RegExp(`\\badded[:：\\s]\\s*(${TIME})`, 'i');
export const COMPLETED_DATE = new RegExp(`\\bcompleted[:：\\s]\\s*(${TIME})`, 'i');
const OWN_ID = /\bas\s+P\d+-A\d+/i;
const FORMER_ID = /,\s+was\s+(P\d{1,15}-A\d{1,15})/gi;
const CLAUSE = new RegExp(
  `\\b(?:added|completed)[:：\\s]\\s*${TIME}(?:\\s+as\\s+P\\d+-A\\d+)?|${FORMER_ID.source}`,
  'gi',
);

/** The field up to the end of its last date, and whatever a person typed after that. */
export function splitDates(value: string): { dates: string; after: string } {
  const last = [...value.matchAll(CLAUSE)].at(-1);
  const end = last ? last.index + last[0].length : 0;
  return { dates: value.slice(0, end), after: value.slice(end) };
}

/** What a person typed in the field, anywhere among its dates and ids. */
export function remarkInDates(value: string): string {
  const parts = value.replace(OWN_ID, '\0').replace(CLAUSE, '\0').split('\0');
  // Only punctuation that touches a date or an id is a separator. After a space, as in ` ./build`, it is the person's.
  return parts.flatMap((part) => part.replace(/^[,;.]+/, '').trim() || []).join(' ');
}

export function readFormerIds(value: string): string[] {
  return [...value.matchAll(FORMER_ID)].flatMap(([, id = '']) => normalizeId(id) ?? []);
}

/** The field with another id and these former ids, in place of those that it had. */
export function withIds(value: string, id: string, formerIds: string[]): string {
  const ids = `as ${id}${formerIds.map((former) => `, was ${former}`).join('')}`;
  const rest = value.replace(FORMER_ID, '');
  if (OWN_ID.test(rest)) return rest.replace(OWN_ID, ids);
  return formerIds.length > 0 ? `${rest} ${ids}`.trim() : rest;
}

export function withCompletedDate(value: string, time: string): string {
  if (COMPLETED_DATE.test(value)) return value.replace(COMPLETED_DATE, `completed ${time}`);
  const { dates, after } = splitDates(value);
  return dates ? `${dates}, completed ${time}${after}` : `${after}, completed ${time}`;
}
