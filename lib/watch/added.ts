// A task that the call has added is not in the earlier snapshot. But `add` writes only a title, so anything else in it
// is a change, which a person may have made while the rest of the call ran, as in `add --top 'Migrate' && npm test`.

import { type Followed, follow } from './changes';
import type { Snapshot, TaskSnapshot } from './snapshot';
import { subjectsOf, type ToolCall } from './tool-call';

/** `followed` has the tasks of the earlier snapshot. */
export function followAdded(after: Snapshot, followed: Followed[], call: ToolCall): Followed[] {
  const earlier = new Set(followed.map((one) => one.after));
  const ids = subjectsOf(call, ['ADDED']);
  const added = after.tasks.filter((task) => ids.has(task.id) && !earlier.has(task));
  return added.map((task) => follow(asAdded(task), task));
}

function asAdded(task: TaskSnapshot): TaskSnapshot {
  const content = { title: task.title, Status: 'TODO', Note: [], text: [] };
  return { ...task, content, state: 'todo', isReady: false };
}
