// `merge`: resolves a conflict that git left in active.md or archive.md, and repairs what git merged wrongly by itself.

import {
  type Conflict,
  conflictError,
  describeConflicts,
  formatMergeAfresh,
  isGitsOwnMerge,
  readConflict,
} from '../flows/conflict';
import { isMergeCommitted, readHistory, readStartOfOperation } from '../flows/sides';
import { editBothFiles } from '../flows/store';
import { remergeIfTextMoved } from '../merge/clean-merge';
import { type MergeHistory, tasksOf } from '../merge/match';
import type { MergedFile, MergeOptions } from '../merge/merge-file';
import { mergeConflict, repairFiles } from '../merge/stages';
import { Clash, mapThree } from '../merge/versions';
import { clip, Failure, ok, type Signal } from '../signal';
import { formatTime } from '../system/clock';
import { ifGitFails } from '../system/git';
import { ACTIVE, ARCHIVE, INTENT } from '../system/root';
import { openWorkspace, type Workspace } from '../system/workspace';
import { encode } from '../tasks/encoding';
import type { Line } from '../tasks/lines';
import { findConflictMarker } from '../tasks/read/markers';
import type { BothFiles } from '../tasks/read/model';
import { parseTaskFile, tryParse } from '../tasks/read/parse';

export async function run(): Promise<Signal> {
  // The settings are not read, because package.json may be part of the same conflict.
  const workspace = openWorkspace({ readSettings: false });
  return editBothFiles(workspace, async (before) => {
    const conflicts = {
      archive: await readConflict(workspace, ARCHIVE, before.archive),
      active: await readConflict(workspace, ACTIVE, before.active),
    };
    const isConflicted = !!(conflicts.active || conflicts.archive);
    const history = await readHistory(workspace, conflicts, before);
    const isCommitted = await isMergeCommitted(workspace, conflicts);
    const start = await readStartOfOperation(workspace, conflicts);

    const archive = resolveFile(ARCHIVE, before.archive, conflicts.archive, { keepBoth: true });
    const archived = history && mapThree(history, (version) => version.archive.tasks);
    const options = { archived, reserved: start.active.ids };
    const active = conflicts.active
      ? resolveFile(ACTIVE, before.active, conflicts.active, options)
      : await redoCleanMerge(workspace, before.active, history, options);
    const readableArchive = archive.file ?? tryParse(before.archive);
    const files = {
      active: active.file ?? parseTaskFile(before.active),
      archive: readableArchive ?? parseTaskFile([]),
    };
    files.active.ids.reserveAll(start.active.ids);
    const after = orConflict(ACTIVE, before.active, () =>
      repairFiles(files, {
        history,
        isCommitted,
        disputedIds: active.disputedIds ?? [],
        remembered: isConflicted ? tasksOf(start) : [],
        now: formatTime(workspace.now),
      }),
    );
    const archiveLines = readableArchive ? after.archive : before.archive;

    const toStage = [
      ...(conflicts.active || after.active !== before.active ? [ACTIVE] : []),
      ...(conflicts.archive || archiveLines !== before.archive ? [ARCHIVE] : []),
    ];
    const lines = [...(active.report ?? []), ...(archive.report ?? []), ...after.report];
    if (!readableArchive) lines.push(`${ARCHIVE} cannot be read, so it was not compared. \`check\` says why.`);
    if (isConflicted) lines.push(`Resolved. Stage it with: git add ${toStage.join(' ')}`);
    lines.push(...(await reportOtherConflicts(workspace, conflicts)));
    if (lines.length === 0) lines.push('There is no conflict and no duplicate id.');
    return { active: after.active, archive: archiveLines, result: ok('MERGED', lines) };
  });
}

/** Throws if a task file has a conflict that was not merged. One in INTENT.md only gets a line. */
async function reportOtherConflicts(workspace: Workspace, merged: BothFiles<Conflict | undefined>): Promise<string[]> {
  const conflicts = await describeConflicts(workspace);
  for (const [name, conflict] of Object.entries({ [ACTIVE]: merged.active, [ARCHIVE]: merged.archive })) {
    if (conflict || !conflicts.has(name)) continue;
    const cause = 'git has a conflict about the file itself, as when one side has moved it or made it a link';
    const cure = 'Resolve it by hand, and then stage it with `git add`. `git status` says what each side has done.';
    throw conflictError(name, [], cause, cure);
  }
  const line = conflicts.get(INTENT);
  return line ? [line] : [];
}

function resolveFile(
  name: string,
  lines: Line[],
  conflict: Conflict | undefined,
  options: MergeOptions,
): Partial<MergedFile> {
  if (!conflict) return {};
  if (!conflict.isResolved) return orConflict(name, lines, () => mergeConflict(conflict.versions, name, options));
  return {
    report: [`${name} has no markers left, and is kept. If it lacks one side's tasks, ${formatMergeAfresh(name)}.`],
  };
}

/** Where git has merged active.md by itself and misplaced some text, and nobody has edited the file since. */
async function redoCleanMerge(
  { git }: Workspace,
  lines: Line[],
  history: MergeHistory | undefined,
  options: MergeOptions,
): Promise<Partial<MergedFile>> {
  if (!history) return {};
  const versions = mapThree(history, ({ active }) => active.lines);
  const merged = remergeIfTextMoved(parseTaskFile(lines), versions, options);
  const bytes = mapThree(versions, (version) => encode(version, 'plain'));
  return merged && (await isGitsOwnMerge(git, lines, bytes).catch(ifGitFails(false))) ? merged : {};
}

function orConflict<T>(name: string, lines: Line[], merge: () => T): T {
  try {
    return merge();
  } catch (error) {
    const cure = 'Resolve the file by hand, run `merge` again for duplicate ids, and then stage it with `git add`.';
    if (error instanceof Clash)
      throw conflictError(name, lines, `both sides changed one thing: ${clip(error.message, 700)}`, cure);
    if (!(error instanceof Failure) || findConflictMarker(lines) < 0) throw error;
    throw conflictError(name, lines, `it cannot be merged. ${error.lines[0]?.slice(0, -1)}`, cure);
  }
}
