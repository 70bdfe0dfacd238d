// `complete`: marks a task as completed, once `verify` has passed, and says what comes next.

import { staleLines } from '../age/fact';
import { joinNotice, readText } from '../flows/argument-text';
import { editTask } from '../flows/edit-task';
import { clip, ok, type Progress, type Signal } from '../signal';
import { openWorkspace, QUICK } from '../system/workspace';
import { normalizeId } from '../tasks/ids';
import { cleanEntry, cleanId } from '../tasks/input';
import { hasEntry, withEntry, withRounds } from '../tasks/note-entries';
import { originalOf, rejectWaiting } from '../tasks/queue';
import type { Task } from '../tasks/read/model';
import { formatWhatNow } from '../tasks/show/overview';
import { type Args, usageError } from './table';

export async function run({ words: [word, ...text] }: Args, progress: Progress): Promise<Signal> {
  const id = cleanId(word);
  const second = text[0]?.split(/[\s,]+/).filter(Boolean) ?? [];
  if (second.length > 0 && second.every(normalizeId)) throw usageError('complete', 'Complete one task at a time.');
  const entry = text.length > 0 ? cleanEntry(await readText(text)) : undefined;
  const workspace = openWorkspace(QUICK);
  if (workspace.settings.verify) {
    const { passGate } = await import('../flows/gate.js');
    await passGate(workspace, id, workspace.settings.verify, progress);
  }

  const { result, written, queue } = await editTask(workspace, id, (draft, task) => {
    const original = rejectWaiting(originalOf(task));
    const already = original.state === 'completed';
    const note = already ? task.note : withRounds(task.note, 0);
    // A retry does not add its text again.
    const isNews = entry !== undefined && !(already && hasEntry(note, entry));
    if (!already) draft.complete(task, isNews ? withEntry(note, entry) : note);
    else if (isNews) draft.update(task, { note: withEntry(note, entry) });
    return { already, notices: warnOfStatus(id, original) };
  });
  const notices = [...joinNotice(text, entry ?? ''), ...result.notices, ...(await staleLines(workspace, { written }))];
  const completed = queue.file.tasks.find((task) => task.id === id);
  const lines = formatWhatNow(queue, { notices, completed });
  return ok(`${result.already ? 'ALREADY_COMPLETE' : 'COMPLETE'}:${id}`, lines);
}

/** A person may have stopped the task while the agent was at work on it. */
function warnOfStatus(id: string, { state, status }: Task): string[] {
  if (state === 'cancelled') return [`${id} was cancelled before you completed it. Note what to undo.`];
  return state === 'other'
    ? [`${id} was held as "${clip(status, 40)}" before you completed it. Note what to undo, if anything.`]
    : [];
}
