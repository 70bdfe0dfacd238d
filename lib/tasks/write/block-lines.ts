// Writes a task's lines: the four of a new task, or an existing block with only those lines changed that must change.
// A person's bullets, bold labels and order of fields are theirs, so a field is edited in place and added only if needed.

import { ID } from '../ids';
import { type Line, newLines, textAt, withText } from '../lines';
import { withCompletedDate, withIds } from '../read/dates';
import { describeLine, infoAt } from '../read/markdown';
import { type Block, FIELDS, type Field, type State } from '../read/model';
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
  /** Goes with `id`. */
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
  const content = joinParagraph(infos, { at: 0, end: infos.length });
  const { from, to } = read(content) as Labelled;
  const whole = `${content.slice(0, from)}${value && ` ${value}`}${content.slice(to)} `;
  let [kept, keptLength] = [0, 0];
  // The next line must still start with the same word. Another one, such as `-`, could start a list.
  for (; kept + 1 < infos.length; kept++) {
    const line = `${infoAt(infos, kept).content.trim()} `;
    if (!whole.startsWith(`${line}${infoAt(infos, kept + 1).content.split(' ')[0]} `, keptLength)) break;
    keptLength += line.length;
  }
  const lead = textAt(lines, kept).slice(0, infoAt(infos, kept).offset);
  return [...lines.slice(0, kept), withText(lines[kept], lead + whole.slice(keptLength, -1))];
}

/** The block's lines with the changes made. `now` dates a task that gets its first id. */
export function rewriteBlock(lines: Line[], task: Block, changes: Changes, now: string): Line[] {
  const values = newValues(lines, task, changes, now);
  const block = lines.slice(task.start, task.blockEnd);
  const head = withText(block[0], firstLine(textAt(block, 0), task, changes));
  const splices: Splice[] = [{ at: 0, remove: 1, insert: [head] }];
  // A missing field goes below the one that comes before it in a new task.
  let below = task.titleEnd;
  let textBelowIsWrap = describeLine(head.text).kind === 'bullet';
  for (const name of FIELDS) {
    const [field, value] = [task.fields[name], values[name]];
    if (field) [below, textBelowIsWrap] = [field.end, name !== 'status'];
    // Text under a heading or a Status is no wrap. It must stay above a new Note, or it would become part of that.
    while (!textBelowIsWrap && below < task.blockEnd && isPlainText(textAt(lines, below))) below++;
    if (value === undefined || (field && value === readField(lines, field))) continue;
    const insert = field
      ? withValue(lines.slice(field.at, field.end), readFieldLabel, value)
      : newLines(`${fieldLead(lines, task)}${LABELS[name]}:${value && ` ${value}`}`);
    const at = field?.at ?? below;
    splices.push({ at: at - task.start, remove: field ? field.end - field.at : 0, insert });
  }
  return applySplices(block, splices);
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
    status = ['COMPLETED', ...traceOfStatus(status ?? '', task.state)].join(' ');
    dates = dates ? withCompletedDate(dates, completed) : `completed ${completed} as ${task.id}`;
  }
  const note = isNew ? (changes.note ?? task.note) : changes.note;
  const needsNote = note || task.fields.note || isNew;
  return { status, note: needsNote ? note : undefined, dates };
}

/** What is kept of a Status that gives way to another: `cancelled - too costly` leaves `(was cancelled) - too costly`. */
export function traceOfStatus(status: string, state: State): string[] {
  const { name, remark } = splitStatus(status);
  const was = [state === 'cancelled' && state, givesReason(name) && name].filter(Boolean).join('; ');
  return [was && `(was ${was})`, remark].filter(Boolean);
}

function firstLine(text: string, task: Block, { id, completed }: Changes): string {
  const { offset, content } = describeLine(text);
  const box = readBox(content);
  const [lead, rest] = [text.slice(0, offset), content.slice(box?.length)];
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
