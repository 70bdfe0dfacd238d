// A person and an agent work on one file in a random order. All that either types has a word of its own.
// Each of the person's words for a watched task must be heard exactly once, and none of the agent's may come back.

import { expect, test } from 'vitest';
import { inNote, startAgent } from '../support/agent';
import { boardWith } from '../support/history.mjs';
import { Project } from '../support/project';
import { random, seeds } from '../support/random';

const STEPS = 60;

test.each(seeds(Number(process.env.SEEDS ?? 20)))('seed %i', async (seed) => {
  const { int, pick } = random(seed);
  const project = new Project({ 'INTENT.md': '## Goal\n\nA shed.\n' });
  const host = pick(['claude', 'codex', 'gemini', 'cursor']);
  const agent = await startAgent(boardWith(STEPS / 3), { project, host });

  // What the test knows without the hook: the tasks that were next or named, and that the agent has not finished.
  const watched = new Set();
  const finished = new Set();
  const expected = [];
  let count = 0;
  const wordOf = (author) => `${author}${++count}w`;
  const tasks = () => project.tasks();
  const anyId = async () => pick((await tasks()).slice(0, 6)).id;
  const watchedId = () => pick([...watched]);
  const named = (id) => {
    watched.add(id);
    return id;
  };
  const ending = (id) => {
    finished.add(id);
    watched.delete(id);
    return id;
  };
  const toBeHeard = () => {
    expected.push(wordOf('person'));
    return expected.at(-1);
  };
  const endOfBlock = (id) => new RegExp(`as ${id}\\b.*\\n(?: {2}.*\\n)*`).exec(project.read())[0];
  const typeBelow = (id, word) => project.change(endOfBlock(id), `$&\nMind *${word}* here.\n`);
  const isReady = ({ status, waiting }) => status === 'TODO' && !waiting;

  const PERSON = [
    () => project.change(...inNote(watchedId(), toBeHeard())),
    () => project.change(...inNote(watchedId(), `| ${toBeHeard()}`)),
    () => typeBelow(watchedId(), toBeHeard()),
    () => project.change(/<!-- next: P1-A.*\n/, `$&\nAlways ${toBeHeard()}.\n`),
    () => project.change(/$/, `\n## Rules ${count}\n\nNever ${toBeHeard()}.\n`),
    () => project.change(/Goal\n\n.*/, `Goal\n\n${toBeHeard()}`, 'INTENT.md'),
    async () => typeBelow((await tasks()).at(-1).id, wordOf('later')),
    // A formatter.
    () => project.write({ 'active.md': project.read().replace(/[*_]([a-z]+\d+w)[*_]/g, pick(['_$1_', '*$1*'])) }),
  ];
  const openId = async () => {
    const open = (await tasks()).filter((task) => watched.has(task.id) && isReady(task));
    return pick(open).id;
  };
  const AGENT = [
    () => agent.shell(pick(['npm test', 'git add active.md', 'cat active.md']), project.read()),
    () => agent.command('list'),
    async () => {
      const id = await anyId();
      return agent.command('list', finished.has(id) ? 'all' : named(id));
    },
    () => agent.command('note', watchedId(), `tried ${wordOf('agent')}`),
    async () => agent.command('ask', await openId(), `${wordOf('agent')}?`),
    async () => agent.command('complete', ending(await openId()), wordOf('agent')),
    () => agent.command('add', '--top', `Urgent ${count++}`),
    () => agent.command('archive'),
    () => {
      const line = endOfBlock(watchedId());
      return agent.edit(line, `${line}  - [ ] ${wordOf('agent')}\n`);
    },
    () => {
      const step = /\[ \] agent\w+/.exec(project.read())?.[0];
      return step ? agent.edit(step, step.replace(' ', 'x')) : agent.tool();
    },
    async () => {
      const [start] = new RegExp(`- ${ending(await openId())}:.*\\n.*TODO`).exec(project.read());
      return agent.edit(start, start.replace('TODO', `cancelled - ${wordOf('agent')}`));
    },
  ];

  const notices = [];
  for (let step = 0; step < STEPS; step++) {
    const ready = (await tasks()).filter(isReady);
    if (ready.length < 8) break;
    named(ready[0].id);
    const before = expected.length;
    // One edit at most, since a second one may type over the first before any hook has run.
    if (int(3) > 0) await pick(PERSON)();
    const text = await pick(AGENT)();
    // It comes at once, and nothing else is quoted.
    expect(text.match(/(?:person|agent|later)\d+w/g) ?? [], `step ${step}: ${text}`).toEqual(expected.slice(before));
    notices.push(text);
  }
  expect(expected.length).toBeGreaterThan(10);
  expect(notices.join('\n').match(/person\d+w/g)).toEqual(expected);
});
