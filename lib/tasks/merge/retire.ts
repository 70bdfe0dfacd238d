// Gives a new id to each task whose id could mean another task.

import { withCounters } from '../counters';
import { revise } from '../edit';
import type { Line } from '../lines';
import { type Board, parse, type Task } from '../parse';
import { duplicates } from '../queue';
import type { Merged } from './file';
import { Clash } from './weave';

/** The board of a merged file, if it holds just the tasks that it should. */
export function readMerged({ lines, tasks, numbers }: Merged): Board {
  const board = parse(withCounters(parse(lines), numbers));
  board.numbers.seeAll(numbers);
  const fits = ({ project }: Task, i: number) => {
    const { ours, theirs } = tasks[i]?.project ?? {};
    return [ours?.name, theirs?.name].includes(project.name);
  };
  if (board.tasks.length === tasks.length && board.tasks.every(fits)) return board;
  throw new Clash('the headings or fences around the tasks');
}

/** `merged` is absent where the file had no conflict. Returns the new lines, and a line for each change of id. */
export function retire(board: Board, archived: Task[], now: string, merged?: Merged): [Line[], string[]] {
  const repeated = duplicates(board);
  const archivedAt = new Map(archived.map(({ id, added }) => [id, added]));
  const isArchivedOther = ({ id, added }: Task) => !!added && (archivedAt.get(id) ?? added) !== added;
  const { board: after, result } = revise(board, now, (draft) =>
    board.tasks.flatMap((task, i) => {
      if (!task.id) return [];
      const retired = merged?.tasks[i]?.retired || repeated.has(task.id) || isArchivedOther(task);
      const id = retired ? draft.numbers.takeId(task.project.number) : task.id;
      if (retired) draft.update(draft.board.tasks[i] as Task, { id });
      const before = (merged?.tasks[i]?.ids ?? [task.id]).filter((old) => old !== id);
      return before.map((old) => `${old} is now ${id}: ${task.title}`);
    }),
  );
  return [after.lines, result];
}
