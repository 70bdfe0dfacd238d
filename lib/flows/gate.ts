// The gate: the user's `verify` command, which must pass before a task is completed.
// Failures are counted in the task's note, and the fifth asks a person, so that an agent stops repeating one fix.

import { rmSync } from 'node:fs';
import { clip, Failure, type Progress } from '../signal';
import type { Excerpt } from '../system/excerpt';
import { ignoreSystemError } from '../system/files';
import { ACTIVE } from '../system/root';
import { runShell } from '../system/shell';
import { privatePath, savePrivately } from '../system/temporary';
import type { Workspace } from '../system/workspace';
import { failedRounds, MAX_ROUNDS, questionOfGate, withQuestion, withRounds } from '../tasks/note-entries';
import { currentProject, originalOf, rejectWaiting } from '../tasks/queue';
import { isUnfinished, type Task } from '../tasks/read/model';
import { formatWhatNow } from '../tasks/show/overview';
import { formatUntickClause } from '../tasks/show/view';
import { editTask, findTaskToChange } from './edit-task';
import { sendQuestion } from './send-question';
import { readTaskFile } from './store';

const VERIFY_SECONDS = 600;
/** Gemini CLI cancels a call that has been silent for five minutes. */
const PROGRESS_SECONDS = 30;

/** It gives no command, because only the agent knows which changes are its own. */
const UNDO_OWN_WORK = [
  'Its failing work may make verify fail for the next task too.',
  'Save a copy of what you changed for it, undo only that, and note where the copy is.',
  `Do not stash or reset everything: ${ACTIVE} holds the question, and other changes may be finished work or a person's.`,
].join(' ');

/** Returns if the task may be completed. */
export async function passGate(workspace: Workspace, id: string, verify: string, progress: Progress): Promise<void> {
  const file = await readTaskFile(workspace);
  currentProject(file, workspace.projectOverride); // A wrong TASK_PROJECT shows now, not after ten minutes.
  const task = rejectWaiting(originalOf(findTaskToChange(workspace, file, id)));
  if (task.state === 'completed') return;

  const variables = { TASK_ID: id, TASK_TITLE: task.title.slice(0, 10_000) };
  let ticks = 0;
  const ticker = setInterval(
    () => progress(`verify has run for ${++ticks * PROGRESS_SECONDS} s.`),
    PROGRESS_SECONDS * 1000,
  );
  const { result, how, output } = await runShell(workspace.root, verify, VERIFY_SECONDS, variables);
  clearInterval(ticker);
  // Each task has one file for the output, which every run removes or replaces.
  const logPath = `${privatePath([workspace.root, id])}.log`;
  ignoreSystemError(() => rmSync(logPath, { force: true }));
  if (result === 'passed') return;
  const shown = [...output.lines, ...saveIfCut(output, logPath)];
  if (result === 'unstartable') {
    throw new Failure(
      'CONFIG',
      ...shown,
      `verify ${how}, so ${id} is unchanged.`,
      'Install what is missing, or `ask` a person. Do not change the verify command.',
    );
  }
  const failure = (rounds: number, ...lines: string[]) =>
    new Failure(`VERIFY:${id}:${rounds}/${MAX_ROUNDS}`, ...shown, ...lines);

  // No lock was held while the command ran, so the task may have been finished by hand meanwhile.
  const finishedByHand = (finished: Task) =>
    failure(
      failedRounds(finished.note),
      `verify ${how}, but ${id} is marked ${finished.state} in ${ACTIVE}. No round was counted.`,
      finished.state === 'cancelled'
        ? 'Stop work on it, and run `list`.'
        : `If it is not finished, set its Status to TODO${formatUntickClause([finished])}.`,
    );
  const reason = output.summary && clip(output.summary, 120);
  // An agent often reads only the last few lines, so the reason is repeated there.
  const cause = `verify ${how}, so ${id} stays open.${reason ? ` The first failure: ${reason}` : ''}`;
  if (result === 'interrupted') {
    const current = findTaskToChange(workspace, await readTaskFile(workspace), id);
    if (!isUnfinished(current)) throw finishedByHand(current);
    throw failure(failedRounds(current.note), cause, 'No round was counted. Run `complete` again.');
  }

  const question = questionOfGate(reason || how);
  const { result: rounds, queue } = await editTask(workspace, id, (draft, current) => {
    if (!isUnfinished(current)) throw finishedByHand(current);
    const count = Math.min(failedRounds(current.note) + 1, MAX_ROUNDS);
    const note =
      count < MAX_ROUNDS ? withRounds(current.note, count) : withQuestion(withRounds(current.note, 0), question);
    draft.update(current, { note });
    return count;
  });
  if (rounds < MAX_ROUNDS)
    throw failure(rounds, cause, 'Fix what failed, note what you tried, then run `complete` again.');
  const unsent = await sendQuestion(workspace, id, question);
  throw failure(rounds, ...unsent, cause, `${id} now waits on a person.`, UNDO_OWN_WORK, ...formatWhatNow(queue));
}

/** Saves the output if the excerpt leaves some of it out, and gives the line that says where. */
function saveIfCut({ whole }: Excerpt, path: string): string[] {
  return whole !== undefined && savePrivately(path, whole) ? [`The output is saved in ${path}`] : [];
}
