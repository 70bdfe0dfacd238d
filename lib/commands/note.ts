// `note`: appends an entry to a task's note. Like every write, it validates its input and then edits a draft.

import { joinNotice, readText } from '../flows/argument-text';
import { editTask } from '../flows/edit-task';
import { warnIfIdsWereGiven } from '../flows/store';
import { ok, type Signal } from '../signal';
import { openWorkspace } from '../system/workspace';
import { cleanEntry, cleanId } from '../tasks/input';
import { isWaiting, withEntry } from '../tasks/note-entries';
import { originalOf } from '../tasks/queue';
import type { Args } from './table';

export async function run({ words: [word, ...text] }: Args): Promise<Signal> {
  const id = cleanId(word);
  const entry = cleanEntry(await readText(text));
  const { result: notices, queue } = await editTask(openWorkspace(), id, (draft, task) => {
    const note = withEntry(task.note, entry);
    draft.update(task, { note });
    if (originalOf(task).state === 'cancelled') return [`${id} was cancelled, so stop work on it. Run \`list\`.`];
    return task.waiting && isWaiting(note) ? [`${id} still waits for an answer.`] : [];
  });
  return ok(`NOTED:${id}`, [...joinNotice(text, entry), ...notices, ...(await warnIfIdsWereGiven(queue))]);
}
