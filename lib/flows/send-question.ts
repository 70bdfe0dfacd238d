// Sends a saved question to a person, with the `notify` command.

import type { Workspace } from '../system/workspace';
import type { Question } from '../tasks/note-entries';

/** Returns nothing if the question went out or there is no `notify`, else lines that say what went wrong. */
export async function sendQuestion(
  { root, settings }: Workspace,
  id: string,
  { kind, text }: Question,
): Promise<string[]> {
  if (!settings.notify) return [];
  const { runShell } = await import('../system/shell.js');
  const { result, how, output } = await runShell(root, settings.notify, 60, {
    TASK_ID: id,
    TASK_KIND: kind,
    TASK_TEXT: text,
  });
  if (result === 'passed') return [];
  return [
    ...output.lines,
    `The question is saved, but notify ${how}. Nobody was told; \`list\` and \`handoff\` show it.`,
  ];
}
