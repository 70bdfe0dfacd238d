// The agent runs a real git command that takes something away from active.md, and hears what has gone.

import { describe, expect, test } from 'vitest';
import { INTENT_TEMPLATE } from '../../lib/templates';
import { BY_GIT, below, blockOf, inNote, notice, overtaken, READ_INTENT, startAgent, TASKS } from '../support/agent';
import { boardWith } from '../support/history.mjs';
import { mapInTurn, repository } from '../support/project';
import { random, seeds } from '../support/random';

const GONE = 'These words have gone:';
const ADVICE = 'The git command may have done this, so put back what was not meant to go.';
const DO_NOT_RETYPE =
  'The git command may have done this. The stash or the branch that was left may have what has gone, so do not retype it.';
const LOOK_FIRST =
  'The git command may have done this. Unless the stash or the branch that was left has it, put back what was not meant to go.';
const SET_ASIDE = `${DO_NOT_RETYPE} Do not redo work that is finished there.`;

/** `typed` are a person's uncommitted edits, which the hook has seen. */
async function start(typed = [], { text = TASKS, host } = {}) {
  const project = repository().commit({ 'active.md': text, 'INTENT.md': 'A shed.\n' });
  const agent = await startAgent(text, { project, host });
  for (const edit of typed) project.change(...edit);
  await agent.tool();
  return { ...agent, git: (...args) => agent.shell(`git ${args.join(' ')}`, project.git(...args)) };
}

test.each([
  [
    'a typed task',
    [/$/, '\n- [ ] Renew the certificate\n\nBefore May.\n'],
    [GONE, '  task (no id): Renew the certificate [TODO]', '    Before May.', ADVICE],
  ],
  ['the Note of a later task', inNote('P1-A3', 'ask Sam'), [GONE, '  Note of P1-A3: ask Sam', ADVICE]],
  ['the text of a later task', below('P1-A2', 'As CSV.'), [GONE, '  text of P1-A2: As CSV.', ADVICE]],
  ['words in a later title', ['Three', 'Three, in blue'], [GONE, '  title of P1-A3: Three, in blue', ADVICE]],
  [
    'the cancellation of a later task',
    [/(Two\n.*)TODO/, '$1dropped - too dear'],
    [GONE, '  Status of P1-A2: CANCELLED - too dear', ADVICE],
  ],
  ['text for no task', [/$/, '\n## Rules\nNever push.\n'], [GONE, '  text under "Rules": Never push.', ADVICE]],
  [
    'the Note of the next task',
    inNote('P1-A1', 'never touch prod'),
    ['No longer in the Note of P1-A1:', '  never touch prod', ADVICE],
  ],
  [
    'the text of its heading',
    ['- P1-A1', 'Never push.\n\n$&'],
    ['No longer in the text under "P1: app", for P1-A1:', '  Never push.', ADVICE],
  ],
  [
    'an order',
    [/(- P1-A1[\s\S]*?\n\n)(- P1-A2[\s\S]*?\n\n)/, '$2$1'],
    [ADVICE, overtaken('P1-A2'), 'Next: P1-A1: Export'],
  ],
])('git reset --hard discards %s', async (_, edit, lines) => {
  const { git, tool } = await start([edit]);
  expect([await git('reset', '--hard'), await tool()]).toEqual([notice(...lines), '']);
});

test('git discards the end of an entry, and a new goal', async () => {
  const text = TASKS.replace(...inNote('P1-A1', 'tried it'));
  const { git } = await start([inNote('P1-A1', 'so stop'), ['shed', 'barn', 'INTENT.md']], { text });
  expect(await git('restore', '.')).toContain(`${GONE}\n  Note of P1-A1: tried it so stop\n  goal: A barn.\n${ADVICE}`);
});

describe('a line of the goal that git discards is not quoted without its context', () => {
  const reset = async (goal) => {
    const project = repository().commit({ 'active.md': TASKS, 'INTENT.md': `## Goal\n${goal}\nOut of scope:\n` });
    project.change(/$/, '- Currency conversion\n', 'INTENT.md');
    const { shell } = await startAgent(TASKS, { project });
    return shell('git reset --hard', project.git('reset', '--hard'));
  };

  test('the whole goal is quoted', async () => {
    expect(await reset('A shed.')).toContain(`${GONE}\n  goal: A shed. Out of scope: - Currency conversion\n${ADVICE}`);
  });

  test('nothing is quoted where the line is past the part that is sent', async () => {
    expect(await reset('A long shed. '.repeat(99))).toBe(`${READ_INTENT}\n${BY_GIT}`);
  });
});

test('git stash -u takes both files away, and git stash pop brings them back', async () => {
  const project = repository().commit().write({ 'INTENT.md': 'A shed.' });
  const { shell } = await startAgent(TASKS, { project });
  expect(await shell('git stash -u', project.git('stash', '-u'))).toMatch(
    /P1-A1 is no longer in active.md[\s\S]*task P1-A3: Three[\s\S]*goal: A shed.\nThe git command/,
  );
  expect(await shell('git stash pop', project.git('stash', 'pop'))).toMatch(/P1-A1 is back in[\s\S]*A shed/);
});

test.each([
  ['true', ''],
  ['false', notice(GONE, '  Note of P1-A3: ask Sam', SET_ASIDE)],
])('whether a stash is popped after %s is read from the output', async (command, said) => {
  const { project, shell } = await start([inNote('P1-A3', 'ask Sam')], { host: 'codex' });
  const line = `git stash && ${command} && git stash pop; echo done`;
  expect(await shell(line, project.sh(line))).toBe(said);
});

test.each([
  ['git stash && git clean -fd', LOOK_FIRST],
  ['git checkout $(git diff --name-only)', LOOK_FIRST],
  ['git stash push -- $(git diff --name-only)', SET_ASIDE],
])('after %j, the advice is safe to follow', async (line, advice) => {
  const { project, shell } = await start([inNote('P1-A3', 'ask Sam')]);
  expect(await shell(line, project.sh(line))).toBe(notice(GONE, '  Note of P1-A3: ask Sam', advice));
});

describe('git takes away the id that `list` gave to a typed task', () => {
  test.each([
    ['a later task', `${TASKS}\n- [ ] Four\n`, ''],
    ['the next task', '- [ ] Four\n', notice('P1-A1 has lost its id. Run `list` to give it a new one.')],
  ])('and %s is no loss', async (_, text, said) => {
    const { project, git, command } = await start([], { text });
    await command('list');
    expect(project.read()).toMatch(/P1-A\d: Four/);
    expect(await git('checkout', '.')).toBe(said);
  });
});

test('git puts the template back in place of the goal', async () => {
  const { project, shell } = await start();
  project.write({ 'INTENT.md': INTENT_TEMPLATE });
  expect(await shell('git restore .')).toBe(
    [READ_INTENT, BY_GIT, 'The goal in INTENT.md is now:', '  (none)', GONE, '  goal: A shed.', ADVICE].join('\n'),
  );
});

test('git discards the choice of the current project', async () => {
  const { git } = await start([['project: app', 'project: web']], { text: `${TASKS}\n## P2: web\n\n- P2-A1: Site\n` });
  expect(await git('restore', '.')).toContain(`${GONE}\n  current project: web\n${ADVICE}`);
});

test('a task that the owner has deleted in a commit is not to be put back after a pull', async () => {
  const { project, shell } = await start();
  project.sh('git checkout -qb side && git branch -f upstream && git checkout -q upstream');
  project.change(blockOf('P1-A3'), '').commit().git('checkout', '-q', 'side');
  const line = 'git checkout main && git pull . upstream';
  expect(await shell(line, project.sh(line))).toBe(notice(GONE, '  task P1-A3: Three [TODO]', SET_ASIDE));
});

// One real command of each form runs while a person removes something on purpose.
test.each(seeds(Number(process.env.SEEDS ?? 5)))('the advice fits the git command (seed %i)', async (seed) => {
  const { int, pick } = random(seed);
  const COMMANDS = [
    ...['git reset --hard', 'git restore .', 'git checkout -- active.md', 'git checkout -f', 'git clean -fd'].map(
      (line) => [line, ADVICE],
    ),
    ...['git stash', 'git stash push -m "before git reset --hard"', 'git switch other', 'git checkout other'].map(
      (line) => [line, SET_ASIDE],
    ),
    ...[
      'git checkout -b new',
      'git stash list',
      'git stash && git stash pop',
      'git restore app.js',
      'git checkout app.js',
      'git reset',
      'git commit --allow-empty -m "Explain git reset --hard; git stash"',
    ].map((line) => [line, undefined]),
  ];
  const text = TASKS.replace(...inNote('P1-A3', 'Alpha'))
    .replace(...below('P1-A2', 'Bravo'))
    .replace(/$/, '\n## Rules\n\nCharlie\n');
  const REMOVALS = [
    ['Alpha', 'Alpha'],
    ['Bravo', 'Bravo'],
    ['Charlie', 'Charlie'],
    [blockOf('P1-A3'), 'Three'],
  ];
  for (let step = 0; step < 10; step++) {
    const { project, shell, tool } = await start([], { text, host: pick(['claude', 'codex', 'gemini', 'cursor']) });
    project.commit({ 'app.js': 'old' }).write({ 'app.js': 'new' }).git('branch', 'other');
    const hasTyped = int(2) === 0;
    if (hasTyped) project.change(...inNote('P1-A2', 'Delta'));
    await tool();

    const [command, advice] = pick(COMMANDS);
    const line = pick([command, `true && ${command} 2>&1 | cat`, `(${command}) # not git stash`, `cd .\n${command}`]);
    const output = project.sh(line);
    const [removed, word] = pick(REMOVALS);
    project.change(removed, '');
    const said = await shell(line, output);
    const isLost = hasTyped && !project.read().includes('Delta');
    expect([said.split('\n').at(-1), said.includes(word), said.includes('Delta')], line).toEqual([
      advice ?? '',
      !!advice,
      isLost,
    ]);
  }
});

describe('finished work is not to be redone', () => {
  const REOPENED = notice(
    'P1-A1 is open. Its Status is:',
    '  TODO',
    GONE,
    '  Status of P1-A1: COMPLETED',
    SET_ASIDE,
    overtaken('P1-A2'),
    'Next: P1-A1: Export',
  );

  test('where it is on another branch', async () => {
    const { project, git, command } = await start();
    expect([await git('checkout', '-b', 'side'), await command('complete', 'P1-A1')]).toEqual(['', '']);
    project.commit();
    expect(await git('checkout', 'main')).toBe(REOPENED);
  });

  test('where it is in a stash, until that is popped', async () => {
    const { git, command } = await start();
    await command('complete', 'P1-A1');
    expect(await git('stash')).toBe(REOPENED);
    expect(await git('stash', 'pop')).toMatch(/P1-A1 is marked as completed.*\n.*\nNext: P1-A2: Two$/);
  });

  test('where it is archived on another branch', async () => {
    const { project, git, commands } = await start();
    await git('checkout', '-b', 'side');
    await commands(['complete', 'P1-A1'], ['archive']);
    project.commit();
    expect(await git('checkout', 'main')).toMatch(/Do not redo work[\s\S]*Next: P1-A1: Export$/);
  });
});

describe('git discards a completion', () => {
  const CHECK_WORK =
    'The work of a completed task may have gone too. Complete it again only if that work is still there.';

  test.each([
    ['git reset --hard', ADVICE],
    ['git stash && git clean -fd', LOOK_FIRST],
  ])('after %j, the task is to be completed again only with its work', async (line, advice) => {
    const { project, shell, command } = await start();
    await command('complete', 'P1-A1', 'it works');
    expect((await shell(line, project.sh(line))).split('\n')).toContain(`${advice} ${CHECK_WORK}`);
  });

  test.each([
    ['was held', TASKS.replace('TODO', 'on hold'), 'done'],
    ['may have been rejected', TASKS.replace(...below('P1-A1', 'Still broken.')), 'done'],
    ['was only cancelled', TASKS, 'cancelled'],
  ])('nothing is said of the work where the task %s', async (_, text, status) => {
    const finished = TASKS.replace('TODO', status);
    const { git } = await start([[/[\s\S]*/, finished]], { text });
    expect((await git('reset', '--hard')).split('\n')).toContain(ADVICE);
  });

  test('the sentence takes room from the quotes only where it is printed', async () => {
    const typed = below('P1-A3', 'Mind this.\n'.repeat(200));
    const [without, withSentence] = await mapInTurn([[typed], [typed, ['TODO', 'done']]], async (edits) =>
      (await start(edits)).git('reset', '--hard'),
    );
    expect([without.includes(CHECK_WORK), withSentence.includes(CHECK_WORK)]).toEqual([false, true]);
    for (const text of [without, withSentence]) expect([text.length > 1720, text.length < 1800]).toEqual([true, true]);
  });
});

describe('work that may have been rejected on the other branch is not called finished', () => {
  test.each([
    ['text', below('P1-A1', 'Still broken.'), []],
    ['a Note', inNote('P1-A1', 'Still broken.'), []],
    ['words in its title', ['Export', 'Export. Still broken.'], []],
    ['a remark', ['TODO', 'TODO (Still broken.)'], []],
    ['a hold', ['TODO', 'rejected: Still broken.'], []],
    ['text, and is archived here', below('P1-A1', 'Still broken.'), [['archive']]],
  ])('where its task has gained %s', async (_, rejection, more) => {
    const { project, shell, commands } = await start();
    project
      .change(...rejection)
      .commit()
      .git('checkout', '-qb', 'side', 'HEAD~1');
    await commands(['complete', 'P1-A1'], ...more);
    project.commit();
    const said = await shell('git checkout main', project.git('checkout', 'main'));
    expect([said.includes('Still broken.'), said.split('\n').includes(DO_NOT_RETYPE)]).toEqual([true, true]);
  });
});

describe('git takes nothing from a notice', () => {
  test.each(['TODO', 'TODO (gently)', 'on hold'])(
    'a cancellation of %j during git clean says to stop, and is not put in doubt',
    async (status) => {
      const { project, git, command } = await start([], { text: TASKS.replace('TODO', status) });
      await command('list', 'P1-A1');
      project.change(status, 'cancelled');
      expect(await git('clean', '-fd')).toBe(
        notice('P1-A1 is cancelled, so stop work on it. Its Status is:', '  CANCELLED', 'Next: P1-A2: Two'),
      );
    },
  );

  test.each(['TODO', 'pending, or running'])('a hold of %j is not put in doubt either', async (status) => {
    const { project, git } = await start([], { text: TASKS.replace('TODO', status) });
    project.change(status, 'on hold');
    expect(await git('clean', '-fd')).toBe(
      notice('P1-A1 is held, so stop work on it for now. Its Status is:', '  on hold', 'Next: P1-A2: Two'),
    );
  });

  test('new words are whole, however much has gone', async () => {
    const { project, shell } = await start([], { text: boardWith(300) });
    const words = `${'Mind this. '.repeat(100)}Stop.`;
    project.write({ 'active.md': boardWith(1).replace(...inNote('P1-A1', words)) });
    const text = await shell('git checkout old');
    expect(text).toContain(`${words}\nThese words, and more, have gone:\n  task P1-A2: Task number 2 [TODO]\n`);
    expect([text.endsWith(DO_NOT_RETYPE), text.length < 1850]).toEqual([true, true]);
  });
});

test("the agent's own commands in the same call are no loss", async () => {
  const { project, shell } = await start([], { text: TASKS.replace(...inNote('P1-A1', 'VERIFY: failed 1/5')) });
  const output = (await project.run(['complete', 'P1-A1'])).stdout + project.git('clean', '-fd');
  expect(project.read()).not.toContain('VERIFY');
  expect(await shell('npm run -s task:complete -- P1-A1 && git clean -fd', output)).toBe('');
});

test("the agent's own note after git stash is no sign that its work was rejected", async () => {
  const { project, shell, command } = await start();
  await command('complete', 'P1-A1');
  const output = project.git('stash') + (await project.run(['note', 'P1-A1', 'stashed'])).stdout;
  const said = await shell('git stash && npm run -s task:note -- P1-A1 stashed', output);
  expect(said.split('\n')).toContain(SET_ASIDE);
});

test('in Gemini CLI, a loss is not repeated when a subagent returns, since it may have been put back', async () => {
  const { git, tool } = await start([inNote('P1-A3', 'ask Sam')], { host: 'gemini' });
  expect([await git('stash'), await git('stash', 'pop')]).toEqual([expect.stringContaining('ask Sam'), '']);
  expect(await tool({ tool_name: 'invoke_agent' })).toBe('');
});
