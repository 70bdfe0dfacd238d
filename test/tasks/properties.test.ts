import { expect, test } from 'vitest';
import { mergeConflict, repairFiles } from '../../lib/merge/stages';
import { Clash } from '../../lib/merge/versions';
import { Failure } from '../../lib/signal';
import { decode, encode, encodingOf } from '../../lib/tasks/encoding';
import { cleanEntry, cleanName, cleanTitle } from '../../lib/tasks/input';
import { newLines, splitLines } from '../../lib/tasks/lines';
import { entriesOf, withEntry, withQuestion } from '../../lib/tasks/note-entries';
import { currentProject, findTask } from '../../lib/tasks/queue';
import { isUnfinished } from '../../lib/tasks/read/model';
import { parseTaskFile } from '../../lib/tasks/read/parse';
import { formatOverview, listToken } from '../../lib/tasks/show/overview';
import { applyChange } from '../../lib/tasks/write/draft';
import { findMisreadTask } from '../../lib/tasks/write/read-back';
import { block, board, boardWith } from '../support/history.mjs';
import { NOW } from '../support/project';
import { random, seeds } from '../support/random';

const PIECES = [
  ...'|\\*_~`#-:[]()<>@$&x \t\n\r\0\u00a0\u2028\ufeff',
  ' | ',
  '~~',
  '**',
  '```',
  '<!--',
  '-->',
  '[x] ',
  '[ ] ',
  'P1-A1',
  'P2: ',
  'Status: done',
  'ANSWER:',
  'ASK(',
  '<<<<<<< ',
  '🚀',
  '整',
  'word',
  '\n- ',
  '\n  - ',
  '\n## ',
  '\n---\n',
];
const noise = ({ int, pick }, most) => Array.from({ length: 1 + int(most) }, () => pick(PIECES)).join('');
const textOf = (lines) => encode(lines, 'plain').toString();
const edited = (text, change) => textOf(applyChange(parseTaskFile(splitLines(text)), NOW, change).file.lines);
const meaning = ({ project, section, collision, ...task }) => ({
  ...task,
  project: project.name,
  collision: collision?.kind,
});

function accepted(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return undefined;
  }
}

test('any title, note or project name reads back as it was stored', () => {
  for (const seed of seeds(3000)) {
    const [title, entry, name] = [cleanTitle, cleanEntry, cleanName].map((clean, i) =>
      accepted(() => clean(noise(random(seed * 3 + i), 6))),
    );
    let text = edited('# Tasks\n', (draft) => draft.add(draft.addProject(name ?? 'app'), title ?? 'title', 'last'));
    for (const said of [entry ?? 'note', 'last']) {
      text = edited(text, (draft) =>
        draft.update(draft.file.tasks[0], { note: withEntry(draft.file.tasks[0].note, said) }),
      );
    }
    const after = parseTaskFile(splitLines(text));
    const read = after.tasks.map((task) => [
      task.title,
      entriesOf(task.note).map((one) => one.replaceAll('\\|', '|')),
      task.status,
      task.waiting,
    ]);
    expect([read, after.current.name, after.projects[0].name], `seed ${seed}`).toEqual([
      [[title ?? 'title', [entry ?? 'note', 'last'], 'TODO', false]],
      name ?? 'app',
      name ?? 'app',
    ]);
  }
});

test('any mix of commands and hand edits leaves other lines alone, and gives no id out twice', () => {
  for (const seed of seeds(120)) {
    const { int, pick } = random(seed);
    const titles = new Map();
    let text = board(block('P1-A1', 'First'));
    for (let step = 0; step < 30; step++) {
      const { tasks, lines, projects } = parseTaskFile(splitLines(text));
      const task = pick(tasks.filter(({ id }) => id));
      const typed = [
        `Prose ${step}  \r`,
        `- [ ] Typed ${step}`,
        `| a | ${step} |`,
        `<!-- ${step} -->`,
        `\`\`\`\n- [ ] ${step}\n\`\`\``,
        `- [x] Old ${step}`,
        `### Part ${step}`,
      ];
      if (int(3) === 0) {
        const at = task?.start ?? lines.length;
        text = textOf(
          task && int(3) === 0
            ? lines.toSpliced(at, task.end - at)
            : lines.toSpliced(at, 0, ...splitLines(`\n${pick(typed)}\n\n`)),
        );
        continue;
      }
      const add = (draft) =>
        draft.add(draft.file.projects[int(projects.length)], `Added ${step}`, pick(['top', 'last']));
      const onTask = [
        (draft, own) => draft.complete(own, own.note),
        (draft, own) => draft.update(own, { note: withEntry(own.note, `n${step}`) }),
        (draft, own) => draft.update(own, { note: withQuestion(own.note, { kind: 'decide', text: 'q' }) }),
        (draft, own) => draft.moveToTop(own),
        (draft, own) => draft.remove(own),
      ];
      const change =
        task && int(2)
          ? (draft) => pick(onTask)(draft, findTask(draft.file, task.id))
          : pick([add, add, (draft) => draft.addProject(`p${step}`)]);
      text = edited(text, change);

      const mayChange = (line, at) =>
        !line.text ||
        /^(<!-- next|Current project|- \[ \] Typed)/.test(line.text) ||
        (at >= task?.start && at < task.end);
      const rest = splitLines(text).values();
      const isKept = (line) => {
        for (let next = rest.next(); !next.done; next = rest.next())
          if (next.value.text === line.text && next.value.end === line.end) return true;
        return false;
      };
      expect(
        lines.filter((line, at) => !mayChange(line, at) && !isKept(line)),
        `seed ${seed}`,
      ).toEqual([]);
      for (const { id, title } of parseTaskFile(splitLines(text)).tasks.filter((one) => one.id)) {
        expect(titles.get(id) ?? title, `seed ${seed}`).toBe(title);
        titles.set(id, title);
      }
    }
  }
});

const SAMPLE = `${board(block('P1-A1', 'One', { note: 'ASK(decide): q | ANSWER:' }), block('P1-A2', 'Two', { status: 'COMPLETED' }), block('P1-A3', 'Three'))}
- [ ] Typed
  - [ ] part

## P2: web

### P2-A1: Heading
- Status: blocked

\`\`\`
code
\`\`\`
`;

function mutated(seed) {
  const rng = random(seed);
  let text = SAMPLE;
  for (let count = 1 + rng.int(4); count > 0; count--) {
    const [at, from] = [rng.int(text.length), rng.int(text.length)];
    const lineStart = text.lastIndexOf('\n', at) + 1;
    const [where, insert] = [
      rng.pick([at, lineStart]),
      rng.pick([noise(rng, 2), text.slice(from, from + rng.int(80)), '', '  ']),
    ];
    text = text.slice(0, where) + insert + text.slice(where + rng.pick([0, 0, 1, 2, 30]));
  }
  return text;
}

test('a mutated file gives an answer or a token, never a crash, and its bytes survive reading', () => {
  for (const seed of seeds(6000)) {
    const bytes = Buffer.from(mutated(seed), seed % 5 ? 'utf8' : 'latin1');
    const lines = accepted(() => decode(bytes, 'active.md'));
    if (lines) expect(encode(lines, encodingOf(bytes)).equals(bytes), `seed ${seed}`).toBe(true);
    const read = lines && accepted(() => parseTaskFile(lines));
    if (!read) continue;
    const queue = { file: read, project: currentProject(read), pinned: false };
    expect([...formatOverview(queue, []), listToken(queue)].join('\n').length).toBeLessThan(2000);
    const { file } = applyChange(read, NOW, (draft) => {
      const task = draft.file.tasks.find((one) => one.id && isUnfinished(one));
      if (task) draft.complete(task, 'done');
      draft.add(currentProject(draft.file) ?? draft.addProject('app'), 'New', seed % 2 === 0 ? 'top' : 'last');
    });
    const saved = parseTaskFile(decode(encode(file.lines, 'plain'), ''));
    expect(saved.tasks.length, `seed ${seed}`).toBe(read.tasks.length + 1);
  }
});

test('the read-back finds a task that a change has altered, however far away it is', () => {
  const { lines, tasks } = parseTaskFile(splitLines(boardWith(40)));
  const misread = (at, ...texts) =>
    findMisreadTask(parseTaskFile(lines.toSpliced(at, 0, ...newLines(...texts))), tasks);
  for (const { start } of tasks) {
    expect(misread(start, 'Prose', '')).toBeUndefined();
    expect(misread(start, '## P2: other', '').start).toBe(start);
    expect(misread(start, '- [ ] More', '')).toBeDefined();
  }
});

test('the fast path for canonical blocks reads what the full reader does', () => {
  for (const seed of seeds(3000)) {
    const text = mutated(seed);
    // A space at the end of each Status line closes the short cut, and changes nothing else.
    const [short, full] = [text, text.replace(/(Status: \w+)$/gm, '$1 ')].map((version) =>
      accepted(() => parseTaskFile(splitLines(version))),
    );
    const brief = (read) => read && [JSON.stringify(read.tasks.map(meaning)).replaceAll(' ', ''), read.ids];
    expect(brief(short), `seed ${seed}`).toEqual(brief(full));
  }
});

test('mutated files merge or clash, never crash, and a side that changed alone keeps every task', () => {
  const brief = ({ tasks }) => tasks.map(({ title, state, note }) => `${title} ${state} ${note}`).sort();
  const repaired = (active, disputedIds = []) =>
    parseTaskFile(
      repairFiles({ active, archive: parseTaskFile([]) }, { disputedIds, remembered: [], now: NOW }).active,
    );
  const merge = (base, ours, theirs) => {
    try {
      const merged = mergeConflict({ base: base.lines, ours: ours.lines, theirs: theirs.lines }, 'active.md', {});
      return repaired(merged.file, merged.disputedIds);
    } catch (error) {
      if (error instanceof Clash || error instanceof Failure) return error;
      throw error;
    }
  };
  const base = parseTaskFile(splitLines(SAMPLE));
  const clashes = [];
  for (const seed of seeds(1000)) {
    const [one, other] = [seed, -seed].map((own) => accepted(() => parseTaskFile(splitLines(mutated(own)))));
    if (!one) continue;
    if (other) merge(base, one, other);
    for (const merged of [merge(base, one, base), merge(base, base, one)]) {
      if (merged instanceof Error) clashes.push(`${seed}: ${merged.message}`);
      else expect(brief(merged), `seed ${seed}`).toEqual(brief(repaired(one)));
    }
  }
  expect(clashes).toEqual([]);
});
