// Merges the versions of one task, field by field. Where both changed its Status, the one with more progress wins.
//
//   base                 ours                  theirs                  result
//   - P1-A1: Paint       - P1-A1: Repaint      - P1-A1: Paint          - P1-A1: Repaint
//     - Status: TODO       - Status: blocked     - Status: COMPLETED     - Status: COMPLETED
//     - Note:              - Note: a             - Note: b               - Note: a | b

import { comparisonKey, exactKey } from '../tasks/compare';
import { contentOf, findEdits } from '../tasks/edits';
import { joinLines, type Line, textAt, withoutLineEnd, withText } from '../tasks/lines';
import { readBlock } from '../tasks/read/block';
import { remarkInDates } from '../tasks/read/dates';
import { describeLines } from '../tasks/read/hidden';
import { describeLine } from '../tasks/read/markdown';
import { type Block, FIELDS, type Source, type State } from '../tasks/read/model';
import { readField } from '../tasks/read/paragraph';
import { readBox, readFieldLabel, remarkOf, statusState } from '../tasks/read/syntax';
import { type Changes, remarksToKeep, rewriteBlock, withValue } from '../tasks/write/block-lines';
import { type Chunk, chunkText, cutIntoChunks, joinChunks, type Part } from './chunks';
import { mergeChunks, type Resolver } from './merge-chunks';
import { mergeNotes } from './merge-notes';
import { Clash, chooseVersion, mapThree, type Side, throwClash, type Versions } from './versions';

const PROGRESS: Record<State, number> = { todo: 0, other: 1, cancelled: 2, completed: 3 };

/** Of two completions, the one with a date counts for more: `complete` made it, after `verify` passed. */
function progressOf({ state, completed }: Block): number {
  return PROGRESS[state] + (completed ? 1 : 0);
}

/** A task's lines, and what they say. Its positions count from its own first line. */
type ReadBlock = Block & Source;

function readOwnBlock(lines: Line[]): ReadBlock {
  const infos = describeLines(lines, 'A task');
  const block = readBlock(infos, 0);
  if (!block) throw new Clash(`the lines of "${textAt(lines, 0)}"`);
  return { ...block, lines, infos };
}

/** Compares two versions of a task, each given as its own lines. */
export function isEdited(before: Line[], after: Line[]): boolean {
  const read = (lines: Line[]) => {
    const block = readOwnBlock(lines);
    return contentOf(block, { ...block, end: lines.length, fileLines: [] });
  };
  return findEdits(read(before), read(after)).length > 0;
}

/** The task's merged lines, or undefined if it was deleted. */
export function mergeTask(versions: Versions<Line[]>): Line[] | undefined {
  if (!versions.ours || !versions.theirs) {
    // An edit wins over a deletion.
    const only = versions.ours ?? versions.theirs;
    return only && (!versions.base || isEdited(versions.base, only)) ? only : undefined;
  }
  if (joinLines(versions.ours) === joinLines(versions.theirs)) return versions.ours;

  const ours = readOwnBlock(versions.ours);
  const theirs = readOwnBlock(versions.theirs);
  const base = versions.base && readOwnBlock(versions.base);
  const ids = mergeIds(base, ours, theirs);
  // Where each side gave a hand-typed task a date, the earlier one stays, so every branch gets the same result.
  const [added = ''] = [ours, theirs].flatMap((block) => block.added ?? []).sort();
  const changes = base?.added ? ids : { ...ids, added };
  // Every version first gets the same ids, so that a renumbering is not a difference between them.
  const cut = (block: ReadBlock | undefined) =>
    block ? cutBlock(rewriteBlock(block.lines, block, changes, added)) : [];
  const winner: Side = progressOf(theirs) > progressOf(ours) ? 'theirs' : 'ours';

  const three = mapThree({ base, ours, theirs }, cut);
  // A task that was reopened and completed again has its old Status, but a new date. That is a change of Status too.
  if ([ours, theirs].some(({ completed }) => completed && base?.completed && completed !== base.completed)) {
    three.base = three.base.filter(({ key }) => key !== 'status');
  }

  const isSameTitle = comparisonKey(ours.title) === comparisonKey(theirs.title);
  const resolve: Resolver = (chunk, chunks) => {
    const mergeBoth = (our: Chunk, their: Chunk): Chunk | undefined => {
      if (chunk.kind === 'title') return mergeTitle(chunks, winner, { isSameTitle });
      if (chunk.kind !== 'field') return throwClash(chunkText(our), chunkText(their));
      // A side whose formatter only rewrapped the field has not changed it.
      if (chunk.key !== 'note') return chooseVersion(chunks, fieldKey, () => keepRemarks(chunks, winner));
      const note = mergeNotes({ base: base?.note ?? '', ours: ours.note, theirs: theirs.note });
      return { ...our, lines: withValue(our.lines, readFieldLabel, note) };
    };
    const chosen = chooseVersion(chunks, chunkText, mergeBoth);
    return chosen === chunks.theirs ? chosen?.lines.map(withoutLineEnd) : chosen?.lines;
  };
  // The text is merged separately from the block. A step of one side that went below text of the other would become a
  // task.
  const texts = mapThree({ base, ours, theirs }, (block) => (block ? cutText(block) : []));
  return [three, texts].flatMap((chunks) => joinChunks(mergeChunks(chunks, resolve).chunks));
}

/** The newer id stays, and the other joins the former ones: `P1-A3` and `P1-A5, was P1-A3` give the latter. */
function mergeIds(base: Block | undefined, ours: Block, theirs: Block): Pick<Changes, 'id' | 'formerIds'> {
  const replaces = (one: Block, other: Block) => !other.id || one.formerIds.includes(other.id);
  const changed = chooseVersion(
    { base, ours, theirs },
    ({ id }) => id,
    () => ours,
  ) as Block;
  const { id } = replaces(ours, theirs) ? ours : replaces(theirs, ours) ? theirs : changed;
  const all = [ours, theirs].flatMap((block) => [...block.formerIds, block.id ?? []].flat());
  return { id, formerIds: [...new Set(all)].filter((former) => former !== id) };
}

function cutBlock(lines: Line[]): Chunk[] {
  const { infos, titleEnd, fields } = readOwnBlock(lines);
  const parts = new Map<number, Part>([
    [0, { role: { kind: 'title', key: 'title' }, lines: lines.slice(0, titleEnd) }],
  ]);
  for (const key of FIELDS) {
    const field = fields[key];
    if (field) parts.set(field.at, { role: { kind: 'field', key }, lines: lines.slice(field.at, field.end) });
  }
  return cutIntoChunks({ lines, infos }, parts);
}

function cutText({ lines, infos, blockEnd }: ReadBlock): Chunk[] {
  return cutIntoChunks({ lines: lines.slice(blockEnd), infos: infos.slice(blockEnd) }, new Map());
}

function fieldText({ lines }: Chunk): string {
  return readField(lines, { at: 0, end: lines.length });
}

/** Letter case counts in a remark, but not in the name of a Status. */
function fieldKey(chunk: Chunk): string {
  return `${comparisonKey(fieldText(chunk))} ${exactKey(remarkOf(fieldText(chunk)))}`;
}

/** The winning side's Status or Dates, followed by what a person has typed in the other side's. */
function keepRemarks(chunks: Versions<Chunk>, winner: Side): Chunk {
  const kept = chunks[winner] as Chunk;
  const lost = chunks[winner === 'ours' ? 'theirs' : 'ours'];
  const remarksOf = (chunk: Chunk | undefined) => {
    const value = chunk ? fieldText(chunk) : '';
    if (kept.key === 'dates') return [remarkInDates(value)];
    return remarksToKeep(value, statusState(fieldText(kept)) === 'completed' ? statusState(value) : 'todo');
  };
  const isNew = (remark: string) => !fieldText(kept).includes(remark) && !remarksOf(chunks.base).includes(remark);
  const remarks = remarksOf(lost).filter(isNew);
  const value = [fieldText(kept), ...remarks].join(' ');
  return remarks.length > 0 ? { ...kept, lines: withValue(kept.lines, readFieldLabel, value) } : kept;
}

/** The bullet with its box, and the words, are merged separately: one side may tick the box while the other rewords. */
function mergeTitle(chunks: Versions<Chunk>, winner: Side, { isSameTitle }: { isSameTitle: boolean }): Chunk {
  const leadOf = ({ lines }: Chunk) => {
    const { offset, content } = describeLine(textAt(lines, 0));
    return textAt(lines, 0).slice(0, offset + (readBox(content)?.length ?? 0));
  };
  const wordsOf = (chunk: Chunk) => chunkText(chunk).slice(leadOf(chunk).length).replace(/\s+/g, ' ').trim();
  const ifBothReworded = (ours: Chunk, theirs: Chunk) =>
    chooseVersion(
      chunks,
      (one) => exactKey(wordsOf(one)),
      () => (isSameTitle ? chunks[winner] : throwClash(wordsOf(ours), wordsOf(theirs))),
    );
  const lead = leadOf(chooseVersion(chunks, leadOf, () => chunks[winner]) as Chunk);
  const worded = chooseVersion(chunks, wordsOf, ifBothReworded) as Chunk;
  const first = withText(chunks.ours?.lines[0], lead + textAt(worded.lines, 0).slice(leadOf(worded).length));
  return { ...worded, lines: [first, ...worded.lines.slice(1).map(withoutLineEnd)] };
}
