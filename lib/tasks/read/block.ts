// Reads one block: a task's first line, and the lines indented under it. The program writes the form on the left, and
// people type forms like the one on the right, so every part but the first line is optional and may come in any order.
//
//   - P1-A1: Fix audio bug                               * [ ] **p1-a1** - Fix audio bug
//     - Status: TODO                                         - **Note:** it crackles
//     - Note: it crackles                                    - [ ] an extra line, such as a step
//     - Dates: added 2026-12-25T05:14:07Z as P1-A1

import { ID, normalizeId, readCounter } from '../ids';
import { type Line, positionsBetween } from '../lines';
import { isWaiting } from '../note-entries';
import { ADDED_DATE, COMPLETED_DATE, readFormerIds } from './dates';
import { readHeading, readLabel } from './headings';
import { infoAt, nextNonBlank } from './markdown';
import type { Block, BlockWithText, Field, Fields, LineInfo, Task, TaskFile } from './model';
import { fieldValue, isWithin, joinParagraph, oneLine, pastRunningText, unwrapParagraphs } from './paragraph';
import {
  boxState,
  fieldOf,
  isFileLine,
  isFinishedStatus,
  looksLikeTask,
  readBox,
  readCurrentLabel,
  readFieldLabel,
  readIdLabel,
  remarkOf,
  statusState,
  struckText,
} from './syntax';

const COMPLETED = { state: 'completed', status: 'COMPLETED' } as const;
const CANCELLED = { state: 'cancelled', status: 'CANCELLED' } as const;

/** Plain bullets are searched for a Status only this deep, so that deeply nested lists take linear time. */
const DEEPEST_INDENT = 16;

/** Splits a first line such as `[ ] P1-A1: title` into its box, the text after the box, and the id in that text. */
function readFirstLine({ kind }: LineInfo, content: string) {
  const box = readBox(content);
  const text = box ? content.slice(box.length) : content;
  return { box, text, idLabel: kind === 'bullet' || kind === 'heading' ? readIdLabel(text) : undefined };
}

/** A line with an id may start a task. So may a checkbox, and a plain bullet, which is one if a Status follows. */
function mayStartTask(line: LineInfo): boolean {
  const { box, text, idLabel } = readFirstLine(line, line.content);
  if (idLabel) return true;
  if (line.kind !== 'bullet') return false;
  return !!box || (line.indent <= DEEPEST_INDENT && !readFieldLabel(text));
}

/** The task that starts at a line, if one does. The caller decides whether a task may be in that place. */
export function readBlock(infos: LineInfo[], start: number): Block | undefined {
  const first = infoAt(infos, start);
  if (!mayStartTask(first)) return undefined;
  const body = readBody(infos, start);
  const { title: titleLines, fields } = unwrapParagraphs(infos, start, body.fields, body.end);
  const { box, text, idLabel } = readFirstLine(first, joinParagraph(infos, titleLines));
  // `- P1-A1 is blocked` only mentions an id, unless a Status follows.
  const ownId = idLabel?.separated || fields.status ? idLabel : undefined;
  const isCheckbox = first.kind === 'bullet' && !!box && text !== '';
  if (!ownId && !fields.status && !isCheckbox) return undefined;

  const title = ownId ? ownId.value : text.replace(/^(?::\s|：)/, '').trim();
  const struckTitle = struckText(title);
  const typedStatus = fieldValue(infos, fields.status);
  const note = fieldValue(infos, fields.note);
  const dates = fieldValue(infos, fields.dates);
  const { state, status } = readStatus({
    typedStatus,
    box: box?.mark,
    hasId: !!ownId,
    isStruck: !!ownId?.struck || struckTitle !== undefined,
  });
  return {
    id: ownId && normalizeId(ownId.label),
    formerIds: readFormerIds(dates),
    title: struckTitle ?? title,
    state,
    status,
    typedStatus,
    remark: status === typedStatus ? '' : remarkOf(typedStatus),
    note,
    waiting: (state === 'todo' || state === 'other') && isWaiting(note),
    added: ADDED_DATE.exec(dates)?.[1],
    completed: state === 'completed' ? COMPLETED_DATE.exec(dates)?.[1] : undefined,
    box: box?.mark,
    start,
    blockEnd: first.kind === 'heading' ? endOfHeadingBlock(infos, start, fields, body.end) : body.end,
    titleEnd: titleLines.end,
    fields,
    secondStatus: body.secondStatus,
  };
}

interface StatusSigns {
  typedStatus: string;
  box: string | undefined;
  hasId: boolean;
  isStruck: boolean;
}

/** The Status, the mark in the checkbox and a struck-through title may disagree. The first rule that applies wins. */
function readStatus(signs: StatusSigns): Pick<Block, 'state' | 'status'> {
  const byStatus = mayBeText(signs) ? 'other' : statusState(signs.typedStatus);
  const byBox = boxState(signs.box ?? '');
  if (byStatus === 'completed') return COMPLETED;
  if (byStatus === 'cancelled') return CANCELLED;
  if (byBox === 'completed') return COMPLETED;
  if (signs.isStruck) return CANCELLED;
  if (byStatus === 'other') return { state: 'other', status: signs.typedStatus };
  if (byBox === 'other') return { state: 'other', status: `[${signs.box}]` };
  return { state: 'todo', status: 'TODO' };
}

/**
 * Below a plain open checkbox, a line that would finish the task may only describe the work. Such a task is held, and
 * gets a warning:
 *
 *   - [ ] Add a jobs table
 *     - status: done, failed or queued
 */
function mayBeText({ typedStatus, box, hasId, isStruck }: StatusSigns): boolean {
  const hasEmptyBox = box === '';
  return hasEmptyBox && !hasId && !isStruck && isFinishedStatus(typedStatus) && remarkOf(typedStatus) !== '';
}

/** What has been read of a block so far. Each field has only its first line. */
type Body = Pick<Block, 'fields' | 'secondStatus'> & { end: number };

/** Takes the block's lines one by one, and records which of them are its fields. */
function readBody(infos: LineInfo[], start: number): Body {
  const first = infoAt(infos, start);
  const fields: Fields = { status: undefined, note: undefined, dates: undefined };
  const body: Body = { end: start + 1, fields, secondStatus: undefined };
  /** The latest of the task's own bullets. */
  let parent: LineInfo | undefined;

  for (let at = findNextLine(infos, first, body); at !== undefined; at = findNextLine(infos, first, body)) {
    body.end = at + 1;
    const line = infoAt(infos, at);
    const field = fieldToFill(infos, at, body);
    if (parent && isNestedUnder(parent, line, field)) continue;
    if (field) fields[field] = oneLine(at);
    else if (fieldAt(line) === 'status') body.secondStatus ??= at;
    if (line.kind === 'bullet') parent = line;
  }
  return body;
}

/**
 * The block's next line that is not blank. The block ends where there is none of these:
 *
 * 1. a line that is indented under it (`belongsToBlock`);
 * 2. a field with no indent, directly below it (but see `isStatusOfList`);
 * 3. a field further down, below unindented text (`findFieldBelowText`).
 */
function findNextLine(infos: LineInfo[], first: LineInfo, body: Body): number | undefined {
  const at = nextNonBlank(infos, body.end);
  if (at === infos.length) return undefined;
  const line = infoAt(infos, at);
  if ((fieldAt(line) && line.indent > first.indent) || belongsToBlock(infos, at, first)) return at;
  const isFieldWithNoIndent = at === body.end && line.indent === first.indent && fieldToFill(infos, at, body);
  return isFieldWithNoIndent && !isStatusOfList(line, first) ? at : findFieldBelowText(infos, first, body);
}

/**
 * Plans often have one Status for a whole list, below checkboxes or below a bullet such as `- Priority: High`. So an
 * unindented Status is a field only of a task with an id.
 */
function isStatusOfList(line: LineInfo, first: LineInfo): boolean {
  const { box, idLabel } = readFirstLine(first, first.content);
  // `- [ ] P1-A1 is slow` only mentions an id.
  const hasId = box ? idLabel?.separated : idLabel;
  return !hasId && fieldAt(line) === 'status';
}

/**
 * Text with no indent is inside the block if a field that the task still lacks follows it:
 *
 *   - P1-A1: Purge
 *     - Note: ASK(decide): Purge? | ANSWER: Yes.
 *
 *   But keep 2019.
 *     - Dates: added … as P1-A1
 */
function findFieldBelowText(infos: LineInfo[], first: LineInfo, { end, fields }: Body): number | undefined {
  // If this may be only a plain bullet, just its continuation lines are skipped.
  const isTask = !!fields.status || looksLikeTask(first);
  let at = isTask ? end : pastRunningText(infos, end);
  while (isTask && at < infos.length && isPlainLine(infoAt(infos, at))) at++;

  const line = infoAt(infos, at);
  const field = fieldAt(line);
  if (!field || fields[field] || line.indent <= first.indent) return undefined;
  // A field below a list belongs to the list's last item, unless it has this task's id, as `Dates: … as P1-A1` does.
  const isBelowList = infos.slice(end, at).some(({ kind, indent }) => kind === 'bullet' && indent <= first.indent);
  const id = ID.exec(first.content)?.[0];
  const namesThisTask = !!id && new RegExp(`as ${id}\\b`, 'i').test(line.content);
  return !isBelowList || namesThisTask ? at : undefined;
}

/** Neither a heading, a task nor a field. An unindented `Note: keep 2019` is a person's text, not a field. */
function isPlainLine(line: LineInfo): boolean {
  if (line.kind === 'heading' || line.kind === 'canonicalTask' || looksLikeTask(line)) return false;
  return !fieldAt(line) || (line.kind === 'text' && line.indent === 0 && fieldAt(line) === 'note');
}

/** What is nested under a bullet is that bullet's text, except for a field that is nested under another field. */
function isNestedUnder(parent: LineInfo, line: LineInfo, field: Field | undefined): boolean {
  // Markdown nests at two columns. One more is only a stray space.
  return line.indent >= parent.indent + 2 && !(field && line.kind === 'bullet' && fieldAt(parent));
}

function fieldAt({ kind, content }: LineInfo): Field | undefined {
  const label = kind === 'bullet' || kind === 'text' ? readFieldLabel(content) : undefined;
  return label && fieldOf(label);
}

/**
 * A field is filled once. But a wrapped title may have a line that starts with `Status:`, which a later bullet
 * replaces.
 */
function fieldToFill(infos: LineInfo[], at: number, { fields }: Body): Field | undefined {
  const line = infoAt(infos, at);
  const field = fieldAt(line);
  const filled = field && fields[field];
  return !filled || (line.kind === 'bullet' && infoAt(infos, filled.at).kind === 'text') ? field : undefined;
}

/** Whether a line still belongs to the block whose first line is `first`. */
function belongsToBlock(infos: LineInfo[], at: number, first: LineInfo): boolean {
  const info = infoAt(infos, at);
  if (info.kind === 'hiddenRest') return true;
  if (info.kind === 'canonicalTask') return false;
  if (first.kind === 'bullet' && info.indent <= first.indent) return false;
  if (info.kind === 'hiddenStart') return !readCounter(info.content);
  const { box, idLabel } = readFirstLine(info, info.content);
  if (info.indent > first.indent) {
    // A whole task that was indented by mistake stays a task of its own.
    const below = idLabel ? infos.slice(at + 1, pastRunningText(infos, at + 1) + 1) : [];
    return !below.some((line) => line.indent > info.indent && fieldAt(line));
  }
  // What is left is an unindented line below a task that is a heading.
  if (info.kind === 'heading') return info.level > first.level && !idLabel;
  return info.kind === 'text' ? !readCurrentLabel(info.content) : !box && !idLabel?.separated;
}

/**
 * A task that is a heading, as in `### P1-A1: title`, has no indent that shows where its block ends. Below its last
 * field, it ends at a break, an underlined heading, a line of the file, or a last line that may label the next task.
 */
function endOfHeadingBlock(infos: LineInfo[], start: number, fields: Fields, bodyEnd: number): number {
  let end = Math.max(start + 1, ...Object.values(fields).map((field) => field?.end ?? 0));
  for (let at = nextNonBlank(infos, end); at < bodyEnd; at = nextNonBlank(infos, end)) {
    const line = infoAt(infos, at);
    const isOtherHeading = line.kind !== 'heading' && readHeading(infos, at);
    if (isOtherHeading || isFileLine(line) || (at === bodyEnd - 1 && readLabel(infos, at))) break;
    end = at + 1;
  }
  return end;
}

/** The positions of a task's lines other than its title and its fields, in its block and below it. */
export function extraLines(task: BlockWithText): number[] {
  const fileLines = new Set(task.fileLines);
  return positionsBetween(task.titleEnd, task.end).filter((at) => !isFieldLine(task, at) && !fileLines.has(at));
}

export function isFieldLine({ fields }: Block, at: number): boolean {
  return Object.values(fields).some((field) => isWithin(field, at));
}

/** The lines that go wherever the task goes. */
export function linesOfTask({ lines }: Pick<TaskFile, 'lines'>, task: Task): Line[] {
  const fileLines = new Set(task.fileLines);
  return lines.slice(task.start, task.end).filter((_, i) => !fileLines.has(task.start + i));
}
