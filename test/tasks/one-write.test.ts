// In a small random file, one write changes no other task's text or heading. This runs in memory, so it tries many.

import { expect, test } from 'vitest';
import { splitLines } from '../../lib/tasks/lines';
import { isUnfinished } from '../../lib/tasks/read/model';
import { parseTaskFile } from '../../lib/tasks/read/parse';
import { headingTextsOf, textOf } from '../../lib/tasks/show/written';
import { applyChange } from '../../lib/tasks/write/draft';
import { NOW } from '../support/project';
import { random, seeds } from '../support/random';

const LINES = [
  () => '',
  () => '---',
  (n) => `Text ${n}.`,
  (n) => `Label ${n}:`,
  (n) => `**Bold ${n}**`,
  (n) => `## Heading ${n}`,
  (n) => `<!-- comment ${n} -->`,
  (n) => `- [ ] open ${n}`,
  (n) => `- [x] done ${n}`,
  (n) => `- [x] done ${n}`,
];

const WRITES = {
  add: (draft) => draft.add(draft.file.projects[0], 'new', 'last'),
  'add --top': (draft) => draft.add(draft.file.projects[0], 'new', 'top'),
  archive(draft) {
    for (const task of draft.file.tasks) if (!isUnfinished(task)) draft.remove(task);
  },
};

function ownership(file, tasks) {
  const sharedText = (task) => headingTextsOf(file, task).flatMap(({ lines }) => lines);
  return tasks.map((task) => [task.title, textOf(file, task), task.heading.path, sharedText(task)]);
}

test.each(Object.keys(WRITES))('%s', (name) => {
  const faults = [];
  for (const seed of seeds(Number(process.env.SEEDS ?? 5000))) {
    const { int, pick } = random(seed);
    const text = `# Tasks\n\n${Array.from({ length: 1 + int(10) }, (_, n) => `${pick(LINES)(n)}\n`).join('')}`;
    const before = parseTaskFile(splitLines(text));
    if (before.tasks.length === 0) continue;
    const kept = before.tasks.filter((task) => name !== 'archive' || isUnfinished(task));
    const { file } = applyChange(before, NOW, WRITES[name]);
    const after = file.tasks.filter(({ title }) => title !== 'new');
    const [expected, actual] = [ownership(before, kept), ownership(file, after)].map((one) => JSON.stringify(one));
    if (actual !== expected) faults.push({ text, expected, actual });
  }
  expect(faults.sort((a, b) => a.text.length - b.text.length).slice(0, 4)).toEqual([]);
});
