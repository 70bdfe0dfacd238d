// The next task's words arrive once, however the task comes up: in a command's output, or else in a notice.

import { describe, expect, test } from 'vitest';
import { below, blockOf, inNote, notice, startAgent, TASKS } from '../support/agent';
import { block, board } from '../support/history.mjs';

const NOTE = inNote('P1-A2', 'as CSV');
const PRINTED = notice('Next: P1-A2: Two', '  Note: as CSV');
const TAIL = (lines) => lines.slice(-1);

/** A person's edits come first, and the hook has been silent about them. */
async function start(edits = [NOTE], { text = TASKS, host } = {}) {
  const agent = await startAgent(text, { host });
  for (const edit of edits) agent.project.change(...edit);
  expect(await agent.tool()).toBe('');
  const complete = async (id, filter = TAIL) => {
    const { stdout } = await agent.project.run(['complete', id]);
    return agent.shell(`npm run -s task:complete -- ${id} | filter`, filter(stdout.trimEnd().split('\n')).join('\n'));
  };
  return { ...agent, complete };
}

test.each([
  ['a Note', NOTE, ['Next: P1-A2: Two', '  Note: as CSV']],
  ['text', below('P1-A2', 'As CSV.'), ['Next: P1-A2: Two', '  As CSV.']],
  ['a remark', [/(Two\n.*TODO)/, '$1 (gently)'], ['Next: P1-A2: Two', '  Status: TODO (gently)']],
  [
    'a heading with text',
    ['- P1-A2', '### Later\nAsk first.\n\n$&'],
    ['Next: P1-A2: Two (under Later)', '  For all tasks under "Later":', '    Ask first.'],
  ],
])('after complete | tail -1, a task with %s is printed, once', async (_, edit, lines) => {
  const { complete, tool, project } = await start([edit]);
  expect(await complete('P1-A1')).toBe(notice(...lines));
  project.change(/$/, '\n');
  expect([await tool(), await complete('P1-A2')]).toEqual(['', '']);
});

test.each([
  ['head', (lines) => lines.slice(0, 1)],
  ['grep', (lines) => lines.filter((line) => /Next|@@/.test(line))],
])('it is printed after complete | %s too', async (_, filter) => {
  const { complete } = await start();
  expect(await complete('P1-A1', filter)).toMatch(/\nNext: P1-A2: Two\n {2}Note: as CSV$/);
});

describe('it is printed', () => {
  test.each([
    ['before the conversation', [], TASKS.replace(...NOTE)],
    ['in it', [NOTE], TASKS],
  ])('where the words were typed %s', async (_, edits, text) => {
    expect(await (await start(edits, { text })).complete('P1-A1')).toBe(PRINTED);
  });

  test('where the words are typed during the call', async () => {
    const { project, complete } = await start([]);
    project.change(...NOTE);
    expect(await complete('P1-A1')).toBe(PRINTED);
  });

  test('after switch', async () => {
    const { command } = await start([[/$/, `\n## P2: web\n\n${block('P2-A1', 'Site', { note: 'no tracking' })}`]]);
    expect(await command('switch', 'web')).toBe(notice('Next: P2-A1: Site', '  Note: no tracking'));
    expect([await command('switch', 'app'), await command('switch', 'web')]).toEqual(['', '']);
  });

  test('after the agent cancels its task with its edit tool', async () => {
    expect(await (await start()).edit('TODO', 'cancelled')).toBe(PRINTED);
  });

  test('after add --top has moved it', async () => {
    expect(await (await start()).command('add', '--top', 'Two')).toBe(PRINTED);
  });

  test('where it is the first task under a text that list has not shown', async () => {
    const { command } = await start([], { text: `${board()}\nNever push.\n` });
    expect(await command('add', 'One')).toBe(
      notice('Next: P1-A1: One', '  For all tasks under "P1: app":', '    Never push.'),
    );
  });

  test('where list ID has shown only its token', async () => {
    const { project, shell, complete } = await start();
    const { token } = await project.run(['list', 'P1-A2']);
    expect([await shell('npm run -s task:list -- P1-A2 | tail -1', token), await complete('P1-A1')]).toEqual([
      '',
      PRINTED,
    ]);
  });

  test('where the agent has only noted something on it', async () => {
    const { command, complete } = await start();
    expect(await command('note', 'P1-A2', 'mine')).toBe('');
    expect(await complete('P1-A1')).toBe(`${PRINTED} | mine`);
  });

  test('without a word of git, where the call also goes to another branch', async () => {
    const { project, shell } = await start();
    const { token } = await project.run(['complete', 'P1-A1']);
    expect(await shell('npm run -s task:complete -- P1-A1 | tail -1; git switch main', token)).toBe(PRINTED);
  });
});

describe('it is not printed', () => {
  test.each(['claude', 'codex', 'gemini', 'cursor'])("where complete's output has shown it, in %s", async (host) => {
    const { command, tool } = await start([NOTE], { host });
    expect([await command('complete', 'P1-A1'), await tool()]).toEqual(['', '']);
  });

  test('where it has only a title, under a heading whose text the agent has seen', async () => {
    const { complete } = await start([], { text: TASKS.replace('- P1-A1', 'Never push.\n\n$&') });
    expect(await complete('P1-A1')).toBe('');
  });

  test.each([
    ['list ID has shown it', [NOTE], ['list', 'P1-A2']],
    ["its words are the agent's own", [], ['note', 'P1-A2', 'mine']],
  ])('where %s', async (_, edits, args) => {
    const { command, complete } = await start(edits);
    expect([await command(...args), await complete('P1-A1')]).toEqual(['', '']);
  });

  test('where the agent has typed the task and its text', async () => {
    expect(await (await start()).edit('- P1-A1', '- [ ] Urgent\n  By noon.\n\n- P1-A1')).toBe('');
  });
});

describe('while the call that has run add --top goes on', () => {
  async function during(edit, title = 'Migrate', ...more) {
    const { project, commands } = await start([]);
    return commands(['add', '--top', title], ...more, () => project.change(...edit));
  }

  test('words that are typed in the new task arrive, also after list has shown it', async () => {
    for (const more of [[], [['list']]]) {
      expect(await during(inNote('P1-A4', 'not on prod'), 'Migrate', ...more)).toBe(
        notice('Next: P1-A4: Migrate', '  Note: not on prod'),
      );
    }
  });

  test.each([
    ['Migrate', 'P1-A4'],
    ['Three', 'P1-A3'],
  ])('a cancellation of %s is heard', async (title, id) => {
    expect(await during(['TODO', 'cancelled'], title)).toBe(
      notice(`${id} is cancelled, so stop work on it. Its Status is:`, '  CANCELLED', 'Next: P1-A1: Export'),
    );
  });

  test('after its deletion, the agent hears which task is next', async () => {
    expect(await during([blockOf('P1-A4'), ''])).toBe(notice('Next: P1-A1: Export'));
  });

  test("the agent's own work on the new task does not come back", async () => {
    const { commands } = await start([]);
    expect(await commands(['add', '--top', 'Migrate'], ['note', 'P1-A4', 'mine'])).toBe('');
    expect(await commands(['add', '--top', 'Tidy'], ['complete', 'P1-A5'], ['archive'])).toBe('');
  });
});
