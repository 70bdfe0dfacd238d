// `archive`: moves completed and cancelled tasks, with their text, from active.md to the end of archive.md.

import { editBothFiles, parseToEdit } from '../flows/store';
import { ok, type Signal } from '../signal';
import { formatTime } from '../system/clock';
import { ARCHIVE } from '../system/root';
import { openWorkspace } from '../system/workspace';
import { isUnfinished } from '../tasks/read/model';
import { parseTaskFile } from '../tasks/read/parse';
import { firstRows, formatTextArchived } from '../tasks/show/view';
import { withArchived } from '../tasks/write/append-to-archive';
import { applyChange } from '../tasks/write/draft';

export async function run(): Promise<Signal> {
  const workspace = openWorkspace();
  const now = formatTime(workspace.now);
  return editBothFiles(workspace, async ({ active, archive }) => {
    const { file, result } = applyChange(await parseToEdit(workspace, active), now, (draft) => {
      const finished = draft.file.tasks.filter((task) => !isUnfinished(task));
      for (const task of finished) draft.remove(task);
      return { from: draft.file, finished };
    });
    const { from, finished } = result;
    const notices = finished.flatMap((task) => formatTextArchived(from, task));
    return {
      active: file.lines,
      archive:
        finished.length > 0 ? withArchived(parseTaskFile(archive, ARCHIVE), from, finished, now.slice(0, 10)) : archive,
      result: ok(`ARCHIVED:${finished.length}`, firstRows(notices, 20, String, 'like this')),
    };
  });
}
