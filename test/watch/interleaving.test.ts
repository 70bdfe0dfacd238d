// A person and an agent work on one file in a random order.

import { expect, test } from 'vitest';
import { blockOf, inNote, READ_INTENT, startAgent } from '../support/agent';
import { boardWith } from '../support/history.mjs';
import { Project } from '../support/project';
import { random, seeds } from '../support/random';

const STEPS = 60;
const SEEDS = seeds(Number(process.env.SEEDS ?? 20));

// All that either types has a word of its own.
test.each(SEEDS)("the person's words come once, and the agent's do not come back (seed %i)", async (seed) => {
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
    () => project.change(/$/, `\n## Limits ${count}\n\nOnly ${wordOf('later')}.\n`, 'INTENT.md'),
    async () => typeBelow((await tasks()).at(-1).id, wordOf('later')),
    // A formatter.
    () => project.write({ 'active.md': project.read().replace(/[*_]([a-z]+\d+w)[*_]/g, pick(['_$1_', '*$1*'])) }),
  ];
  const openId = async () => {
    const open = (await tasks()).filter((task) => watched.has(task.id) && isReady(task));
    return pick(open).id;
  };
  const AGENT_COMMANDS = [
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
  ];
  const AGENT_EDITS = [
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
    const hasTyped = int(3) > 0;
    const intent = project.read('INTENT.md');
    if (hasTyped) await pick(PERSON)();
    // After the person's edit, that of the agent would not reproduce the file. The second test has those cases.
    const text = await pick(hasTyped ? AGENT_COMMANDS : [...AGENT_COMMANDS, ...AGENT_EDITS, ...AGENT_EDITS])();
    // It comes at once, and nothing else is quoted. The third test is about the next task, with which a notice may end.
    const [quotes] = text.split(/^Next: /m);
    expect(quotes.match(/(?:person|agent|later)\d+w/g) ?? [], `step ${step}: ${text}`).toEqual(expected.slice(before));
    expect(text.includes(READ_INTENT), `step ${step}: ${text}`).toBe(project.read('INTENT.md') !== intent);
    notices.push(quotes);
  }
  expect(expected.length).toBeGreaterThan(10);
  expect(notices.join('\n').match(/person\d+w/g)).toEqual(expected);
});

// Both use the same few words, and the agent's calls are made of the file's own text, from before or after the edit.
test.each(SEEDS)("no call hides the person's edit (seed %i)", async (seed) => {
  const { int, pick } = random(seed);
  const agent = await startAgent(boardWith(STEPS * 2), { host: pick(['claude', 'codex', 'gemini', 'cursor']) });
  const { project } = agent;
  const anyWord = () => pick(['stop', 'done', 'TODO', 'on hold', 'cancelled']);
  const inBlock = (id, from, to) => project.change(blockOf(id), (block) => block.replace(from, to));
  const quoting = (sentence, word) => new RegExp(`${sentence}:\\n(?: {2}.*\\n)* {2}.*${word}`);

  // Each makes an edit of a watched task, and gives what the notice must then say.
  const PERSON = [
    (id, word) => project.change(...inNote(id, word)) && quoting(`in the Note of ${id}`, word),
    (id, word) => project.change(...inNote(id, `| ${word}`)) && quoting(`in the Note of ${id}`, word),
    (id, word) => inBlock(id, /Dates.*\n/, `$&  ${word}\n`) && quoting(`in the text of ${id}`, word),
    (id, word) => inBlock(id, /\n/, ` ${word}\n`) && quoting(`title of ${id} is now`, word),
    (id) => inBlock(id, 'Status: TODO', `Status: ${pick(['done', 'on hold', 'cancelled'])}`) && `${id} is `,
    (id) => project.change(blockOf(id), '') && `${id} is no longer in active.md`,
  ];

  const signed = (sign, text) => text.trimEnd().replace(/^/gm, sign);
  /** One replacement, in one of the three shapes. */
  const editInput = (path, was, now) =>
    pick([
      { file_path: path, old_string: was, new_string: now },
      { path, old_str: was, new_str: now },
      { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n${signed('-', was)}\n${signed('+', now)}\n` },
    ]);
  const tokensOf = (id) => ['COMPLETE', 'NOTED', 'ASKED', 'ADDED'].map((name) => `@@OK:${name}:${id}@@`).join('\n');
  const AGENT = [
    ({ text }) => agent.tool({ tool_input: { pattern: text, path: 'active.md' } }),
    ({ text }) => agent.shell(`awk '/${text}/' active.md`, text),
    ({ text }) => agent.tool({ tool_input: { file_path: 'notes.md', content: `See active.md:\n${text}` } }),
    () => agent.tool({ tool_input: { file_path: 'active.md', content: project.read() } }),
    ({ id }) => agent.shell('cat log.md', tokensOf(id)),
    ({ id, word }) => agent.shell(`echo "npm run -s task:note -- ${id} '${word}'" >> todo.sh`),
    ({ was, now }) => agent.tool({ tool_input: editInput('old/active.md', was, now) }),
    ({ was, now }) => {
      const failure = { hook_event_name: 'PostToolUseFailure', tool_input: editInput('active.md', was, now) };
      return agent.host === 'claude' ? agent.tool(failure) : agent.tool();
    },
    ({ word }) => {
      const was = `${project.read().trimEnd().split('\n').at(-1)}\n`;
      const now = `${was}  - [ ] ${word} ${int(1e6)}\n`;
      project.change(was, now);
      return agent.tool({ tool_input: editInput('active.md', was, now) });
    },
    ({ id, word }) => agent.command(pick(['note', 'ask']), id, `${word}${pick(['', ` ${anyWord()}`])}`),
    ({ id }) => agent.command('complete', id),
    async ({ id, text }) => {
      const { stdout } = await project.run(['note', id, 'tried it']);
      return agent.shell(`grep -c '${text}' active.md; npm run -s task:note -- ${id} 'tried it'`, stdout);
    },
  ];

  for (let step = 0; step < STEPS; step++) {
    const { id } = (await project.tasks()).find(({ status, waiting }) => status === 'TODO' && !waiting);
    const readBlock = () => blockOf(id).exec(project.read())?.[0] ?? '';
    const word = anyWord();
    const was = readBlock();
    const expected = pick(PERSON)(id, word);
    const now = readBlock();
    const text = pick([was, now, was + now, word]);
    const notice = await pick(AGENT)({ id, word: pick([word, anyWord()]), was, now, text });
    expect(notice, `step ${step}`).toMatch(expected);
  }
});

/** Each gives what the hook gets of an output's lines, and what the model gets if that is less. */
const CUTS = [
  (lines) => [lines],
  (lines) => [lines.slice(-1)],
  (lines) => [lines.slice(-3)],
  (lines) => [lines.slice(0, 2)],
  (lines) => [lines.filter((line) => /Next|Note|@@/.test(line))],
  (lines) => [lines.filter((line) => !line.startsWith('    '))],
  (lines) => [lines.map((line) => line.slice(0, 30))],
  () => [[]],
  (lines) => [['漢'.repeat(11_000), ...lines], []],
];

test.each(SEEDS)('the agent is shown all words of its next task, however an output is cut (seed %i)', async (seed) => {
  const { int, pick } = random(seed);
  const agent = await startAgent(boardWith(STEPS), { host: pick(['claude', 'codex', 'gemini', 'cursor']) });
  const { project } = agent;
  const isReady = ({ status, waiting }) => status === 'TODO' && !waiting;
  const readyIds = async () => (await project.tasks()).filter(isReady).map(({ id }) => id);
  const above = (id, text) => project.change(`- ${id}:`, `${text}\n\n$&`);

  const PERSON = [
    (id, word) => project.change(...inNote(id, word)),
    (id, word) => project.change(new RegExp(`as ${id}\n`), `$&\nMind ${word} here.\n`),
    (id, word) => project.change(new RegExp(`- ${id}:.*`), `$& ${word}`),
    (id, word) => project.change(new RegExp(`(- ${id}:.*\n.*TODO)`), `$1 (${word})`),
    (id, word) => above(id, `Only ${word}:`),
    (id, word) => above(id, `### ${word}`),
    (id, word) => above(id, `### Later\n\nAsk ${word} first.`),
  ];
  let shown = '';
  const run = async (...args) => {
    const { stdout } = await project.run(args);
    const [toHook, toModel = toHook] = pick(CUTS)(stdout.trimEnd().split('\n'));
    shown += toModel.join('\n');
    return agent.shell(`npm run -s task:${args[0]} -- ${args.slice(1).join(' ')} | filter`, toHook.join('\n'));
  };
  const AGENT = [
    () => agent.tool(),
    () => run('list'),
    ([, other]) => run('list', other),
    ([, other]) => run('note', other, 'looked'),
    ([next]) => run('complete', next),
    ([next]) => run('complete', next),
    ([next]) => run('ask', next, 'Which'),
    () => run('add', '--top', `Urgent${int(1e6)}`),
    ([next]) => {
      const [start] = new RegExp(`- ${next}:.*\\n.*TODO`).exec(project.read());
      return agent.edit(start, start.replace('TODO', 'cancelled'));
    },
  ];

  let checked = 0;
  for (let step = 0; step < STEPS; step++) {
    const ready = await readyIds();
    pick(PERSON)(pick(ready.slice(0, 4)), `person${step}w`);
    const notice = await pick(AGENT)(ready);
    const [next] = await readyIds();
    const { text } = await project.run(['list', next]);
    // An agent that is pointed to `list ID` runs it.
    shown += notice.includes(`see \`list ${next}\``) ? text : notice;
    const words = text.match(/person\d+w/g) ?? [];
    expect(
      words.filter((word) => !shown.includes(word)),
      `step ${step}: ${notice}`,
    ).toEqual([]);
    checked += words.length;
  }
  expect(checked).toBeGreaterThan(STEPS / 2);
});
