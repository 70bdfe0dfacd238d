// Writes a task's lines: the four of a new task, or an existing block with only those lines changed that must change.
// A person's bullets, bold labels and order of fields are kept, so a field is edited in place and added only if needed.

import { ID } from '../ids';
import { type Line, newLines, textAt, withText } from '../lines';
import { withCompletedDate, withIds } from '../read/dates';
import { describeLine, infoAt } from '../read/markdown';
import { type Block, FIELDS, type Field, type LineInfo, type State } from '../read/model';
import { joinParagraph, readField } from '../read/paragraph';
import {
  givesReason,
  type Labelled,
  type LabelReader,
  readBox,
  readFieldLabel,
  splitStatus,
  statusState,
} from '../read/syntax';
import { applySplices, type Splice } from './splice';

export interface Changes {
  id?: string;
  /** Used only together with `id`. */
  formerIds?: string[];
  /** Replaces the date on which it was added, if it has one. */
  added?: string;
  note?: string;
  /** The time at which it was completed. */
  completed?: string;
}

const LABELS = { status: 'Status', note: 'Note', dates: 'Dates' };

export function newBlock(id: string, title: string, added: string, indent: string): Line[] {
  const texts = [`- ${id}: ${title}`, '  - Status: TODO', '  - Note:', `  - Dates: added ${added} as ${id}`];
  return newLines(...texts.map((text) => indent + text));
}

/**
 * The lines of `label: value` with another value. The label stays as typed, and so do wrapped lines above the change:
 *
 *   - **Note:** tried a        →       - **Note:** tried a
 *     retry                              retry | it worked
 */
export function withValue(lines: Line[], read: LabelReader, value: string): Line[] {
  const infos = lines.map(({ text }) => describeLine(text));
  const oldText = joinParagraph(infos, { at: 0, end: infos.length });
  const { from, to } = read(oldText) as Labelled;
  const newText = `${oldText.slice(0, from)}${value && ` ${value}`}${oldText.slice(to)}`;

  const { count, length } = findUnchangedLines(infos, newText);
  const indentAndBullet = textAt(lines, count).slice(0, infoAt(infos, count).offset);
  return [...lines.slice(0, count), withText(lines[count], indentAndBullet + newText.slice(length))];
}

/** How many wrapped lines `newText` starts with, and the characters that they take up in it. The last never counts. */
function findUnchangedLines(infos: LineInfo[], newText: string): { count: number; length: number } {
  const padded = `${newText} `;
  let count = 0;
  let length = 0;
  while (count + 1 < infos.length) {
    const line = `${infoAt(infos, count).content.trim()} `;
    // The next line must still start with the same word. Another one, such as `-`, could start a list.
    const [nextWord] = infoAt(infos, count + 1).content.split(' ');
    if (!padded.startsWith(`${line}${nextWord} `, length)) break;
    count++;
    length += line.length;
  }
  return { count, length };
}

/** The block's lines with the changes made. `now` is the added date of a task that gets its first id. */
export function rewriteBlock(lines: Line[], task: Block, changes: Changes, now: string): Line[] {
  const values = newValues(lines, task, changes, now);
  const block = lines.slice(task.start, task.blockEnd);
  const splices: Splice[] = [
    { at: 0, remove: 1, insert: [withText(block[0], firstLine(textAt(block, 0), task, changes))] },
  ];
  for (const name of FIELDS) {
    const field = task.fields[name];
    const value = values[name];
    if (value === undefined) continue;
    if (!field) {
      const insert = newLines(`${fieldLead(lines, task)}${LABELS[name]}:${value && ` ${value}`}`);
      splices.push({ at: positionOfNewField(lines, task, name) - task.start, remove: 0, insert });
    } else if (value !== readField(lines, field)) {
      const insert = withValue(lines.slice(field.at, field.end), readFieldLabel, value);
      splices.push({ at: field.at - task.start, remove: field.end - field.at, insert });
    }
  }
  return applySplices(block, splices);
}

/** A missing field goes below the one that comes before it in a new task, or else below the title. */
function positionOfNewField(lines: Line[], task: Block, name: Field): number {
  const previous = FIELDS.slice(0, FIELDS.indexOf(name)).findLast((other) => task.fields[other]);
  let at = (previous && task.fields[previous]?.end) ?? task.titleEnd;
  // Text right under a Status or a heading must stay above the new field, or it would read as that field's wrap.
  const mayHaveTextBelow = previous
    ? previous === 'status'
    : describeLine(textAt(lines, task.start)).kind === 'heading';
  while (mayHaveTextBelow && at < task.blockEnd && isPlainText(textAt(lines, at))) at++;
  return at;
}

/** A field's new value, or undefined where the task does not need that field. */
function newValues(lines: Line[], task: Block, changes: Changes, now: string): Partial<Record<Field, string>> {
  const { id, formerIds = [], added, completed } = changes;
  const isNew = id && !task.id;
  let status = task.fields.status && readField(lines, task.fields.status);
  let dates = task.fields.dates && readField(lines, task.fields.dates);
  if (id) dates = withIds(dates ?? '', id, formerIds) || dates;
  if (added && task.added) dates = dates?.replace(task.added, added);
  // A task loses its box when it gets its id, so the Status must then say what the box did.
  if (isNew && (status === undefined || (task.box && statusState(status) !== task.state))) status = task.status;
  if (isNew && !task.added) dates = [`added ${now} as ${id}`, dates].filter(Boolean).join(', ');
  if (completed) {
    status = ['COMPLETED', ...openNameToKeep(status ?? ''), ...remarksToKeep(status ?? '', task.state)].join(' ');
    dates = dates ? withCompletedDate(dates, completed) : `completed ${completed} as ${task.id}`;
  }
  const note = isNew ? (changes.note ?? task.note) : changes.note;
  const needsNote = note || task.fields.note || isNew;
  return { status, note: needsNote ? note : undefined, dates };
}

/**
 * Before a remark, the name of an open Status may be part of a person's phrase, so `pending, running or failed` leaves
 * `(was pending)`. `TODO` is the program's own word.
 */
function openNameToKeep(status: string): string[] {
  const { name, remark } = splitStatus(status);
  return remark && statusState(status) === 'todo' && !name.includes('TODO') ? [`(was ${name})`] : [];
}

/** What is kept of a Status that is replaced: `cancelled - too costly` leaves `(was cancelled) - too costly`. */
export function remarksToKeep(status: string, state: State): string[] {
  const { name, remark } = splitStatus(status);
  const was = [];
  if (state === 'cancelled') was.push('cancelled');
  if (givesReason(name)) was.push(name);
  const trace = was.length > 0 ? [`(was ${was.join('; ')})`] : [];
  return remark ? [...trace, remark] : trace;
}

function firstLine(text: string, task: Block, { id, completed }: Changes): string {
  const { offset, content } = describeLine(text);
  const box = readBox(content);
  const lead = text.slice(0, offset);
  const rest = content.slice(box?.length);
  if (id && !task.id) return `${lead.replace(/\S$/, '$& ')}${id}: ${rest.replace(/^(?::\s|：)/, '')}`;
  const line = completed && box ? `${lead}[x] ${rest}` : text;
  return id ? line.replace(ID, id) : line;
}

/** The indent and marker for a new field: those of the task's other fields, else in line with its other bullets. */
function fieldLead(lines: Line[], { fields, start, titleEnd, blockEnd }: Block): string {
  const sibling = fields.status ?? fields.note ?? fields.dates;
  const model = textAt(lines, sibling?.at ?? start);
  const { kind, offset } = describeLine(model);
  if (sibling) return model.slice(0, offset);
  if (kind === 'heading') return '- ';
  const child = titleEnd < blockEnd ? textAt(lines, titleEnd) : '';
  if (describeLine(child).kind === 'bullet') return `${indentOf(child)}- `;
  return `${model.slice(0, offset).replace(/[^\t]/g, ' ')}- `;
}

export function indentOf(text: string): string {
  return text.slice(0, text.length - text.trimStart().length).replaceAll('\ufeff', '');
}

function isPlainText(text: string): boolean {
  const { kind, content } = describeLine(text);
  return kind === 'text' && !/^(?:<!--|```|~~~)/.test(content) && !readFieldLabel(content);
}
