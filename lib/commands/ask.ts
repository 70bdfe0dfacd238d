// `ask`: saves a question in the task's note, and only then tries to notify a person, so a question is never lost.

import { joinNotice, readText } from '../flows/argument-text';
import { editTask } from '../flows/edit-task';
import { sendQuestion } from '../flows/send-question';
import { ok, type Signal } from '../signal';
import { openWorkspace } from '../system/workspace';
import { cleanId, cleanQuestion } from '../tasks/input';
import { type Question, withQuestion } from '../tasks/note-entries';
import { originalOf } from '../tasks/queue';
import { isUnfinished } from '../tasks/read/model';
import { formatWhatNow } from '../tasks/show/overview';
import { type Args, usageError } from './table';

export async function run({ words: [word, ...text], flags }: Args): Promise<Signal> {
  if (flags.size > 1) throw usageError('ask', 'A question is either --configure or --urgent, not both.');
  const id = cleanId(word);
  const kind = flags.has('urgent') ? 'urgent' : flags.has('configure') ? 'configure' : 'decide';
  const question: Question = { kind, text: cleanQuestion(await readText(text)) };
  const workspace = openWorkspace();
  const { queue } = await editTask(workspace, id, (draft, task) => {
    const original = originalOf(task);
    if (!isUnfinished(original)) {
      throw usageError(
        'ask',
        `${id} is ${original.state}, so nobody would see the question. Add a task and ask on that.`,
      );
    }
    draft.update(task, { note: withQuestion(task.note, question) });
  });
  const unsent = await sendQuestion(workspace, id, question);
  const lines = [...unsent, ...formatWhatNow(queue, { notices: joinNotice(text, question.text) })];
  return ok(`${unsent.length > 0 ? 'ASKED_UNSENT' : 'ASKED'}:${id}`, lines);
}
