// When another task becomes next, the notice prints it, unless the call's output holds every line of it.

import { describe, expect, test } from 'vitest';
import { below, blockOf, inNote, notice, overtaken, startAgent, TASKS } from '../support/agent';
import { block, board } from '../support/history.mjs';

const NOTE = inNote('P1-A2', 'as CSV');
const TWO = ['Next: P1-A2: Two', '  Note: as CSV'];
const PRINTED = notice(...TWO);
const TAIL = (lines) => lines.slice(-1);
const WHOLE = (lines) => lines;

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
  ['a Note', NOTE, TWO],
  ['text', below('P1-A2', 'As CSV.'), ['Next: P1-A2: Two', '  As CSV.']],
  ['a remark', [/(Two\n.*TODO)/, '$1 (gently)'], ['Next: P1-A2: Two', '  Status: TODO (gently)']],
  ['a new title', ['Two', 'Two, as CSV'], ['Next: P1-A2: Two, as CSV']],
  ['a new label', ['- P1-A2', 'Staging only:\n\n$&'], ['Next: P1-A2: Two (under Staging only)']],
  ['a new subheading', ['- P1-A2', '### Not yet\n\n$&'], ['Next: P1-A2: Two (under Not yet)']],
  [
    'a heading with text',
    ['- P1-A2', '### Later\nAsk first.\n\n$&'],
    ['Next: P1-A2: Two (under Later)', '  For all tasks under "Later":', '    Ask first.'],
  ],
])('after complete | tail -1, a task with %s is printed, once', async (_, edit, lines) => {
  const { complete, tool, project } = await start([edit]);
  expect(await complete('P1-A1')).toBe(notice(...lines));
  project.change(/$/, '\n');
  expect(await tool()).toBe('');
});

describe('it is printed', () => {
  test.each([
    ['head', (lines) => lines.slice(0, 2)],
    ['grep', (lines) => lines.filter((line) => /Next|Note|@@/.test(line))],
    ['cut', (lines) => lines.map((line) => (line.startsWith('@@') ? line : line.slice(0, 20)))],
  ])('where %s has taken some of it from the output', async (_, filter) => {
    const { complete } = await start([NOTE, below('P1-A2', 'Never on the production server.')]);
    expect(await complete('P1-A1', filter)).toContain(`${TWO.join('\n')}\n  Never on the production server.`);
  });

  test.each([
    ['x'.repeat(19_000), ''],
    ['x'.repeat(20_000), PRINTED],
    ['漢'.repeat(7000), PRINTED],
  ])('where the output has 20,000 bytes or more, since the host may cut it (%#)', async (noise, said) => {
    const { complete } = await start();
    expect(await complete('P1-A1', (lines) => [noise, ...lines])).toBe(said);
  });

  describe("where Claude Code's event has what its model never gets", () => {
    async function completeWith(redirection, toResponse) {
      const { project, tool } = await start();
      const { stdout } = await project.run(['complete', 'P1-A1']);
      const command = `npm run -s task:complete -- P1-A1 ${redirection}`;
      return tool({ tool_input: { command }, tool_response: toResponse(stdout) });
    }
    const diffOf = (text) => ({ files: [{ hunks: [{ lines: text.split('\n').map((line) => `+${line}`) }] }] });

    test('in the diff of a file that the output went to', async () => {
      const toResponse = (text) => ({ stdout: '@@OK:COMPLETE:P1-A1@@', bashEditDiff: diffOf(text) });
      expect(await completeWith('| tee out.txt | tail -1', toResponse)).toBe(PRINTED);
    });

    test('in an output that it has moved to a file, whose token still shows who completed the task', async () => {
      expect(await completeWith('', (stdout) => ({ stdout, persistedOutputPath: 'result.txt' }))).toBe(PRINTED);
    });

    test('but a long diff beside a whole output changes nothing', async () => {
      expect(await completeWith('', (stdout) => ({ stdout, bashEditDiff: diffOf('x'.repeat(30_000)) }))).toBe('');
    });
  });

  test('after a call whose notice was postponed, since its output is not saved', async () => {
    const { project, hook, tool } = await start([NOTE], { host: 'cursor' });
    const { stdout } = await project.run(['complete', 'P1-A1']);
    const tool_input = { command: 'npm run -s task:complete -- P1-A1; false' };
    expect([await hook('postToolUseFailure', { tool_input, error_message: stdout }), await tool()]).toEqual([
      '',
      PRINTED,
    ]);
  });

  test('after the agent cancels its task with its edit tool', async () => {
    expect(await (await start()).edit('TODO', 'cancelled')).toBe(PRINTED);
  });

  test('where the call has added it under text', async () => {
    const { command } = await start([], { text: `${board()}\nNever push.\n` });
    expect(await command('add', 'One')).toBe(
      notice('Next: P1-A1: One', '  For all tasks under "P1: app":', '    Never push.'),
    );
  });

  test("where the call has added it under a heading, and add's line about that is cut off", async () => {
    const { project, shell } = await start([], { text: TASKS.replace('- P1-A1', '### Not yet\n\n$&') });
    const { token } = await project.run(['add', '--top', 'Urgent']);
    expect(await shell("npm run -s task:add -- --top 'Urgent' | tail -1", token)).toBe(
      notice(overtaken('P1-A1'), 'Next: P1-A4: Urgent (under Not yet)'),
    );
  });

  test('without a word of git, where the call also goes to another branch', async () => {
    const { project, shell } = await start([]);
    const { token } = await project.run(['add', '--top', 'Two']);
    expect(await shell("npm run -s task:add -- --top 'Two'; git switch main", token)).toBe(
      notice(overtaken('P1-A1'), 'Next: P1-A2: Two'),
    );
  });
});

describe("after the agent's own move, it may finish the task that was next", () => {
  test('after switch', async () => {
    const { command } = await start([[/$/, `\n## P2: web\n\n${block('P2-A1', 'Site', { note: 'no tracking' })}`]]);
    expect(await command('switch', 'web')).toBe(notice(overtaken('P1-A1'), 'Next: P2-A1: Site', '  Note: no tracking'));
  });

  test('after add --top has moved another', async () => {
    expect(await (await start()).command('add', '--top', 'Two')).toBe(notice(overtaken('P1-A1'), ...TWO));
  });

  test('after it has recorded an answer', async () => {
    const { command } = await start();
    await command('ask', 'P1-A1', 'Which?');
    expect(await command('note', 'P1-A1', 'ANSWER: both')).toBe(
      notice(overtaken('P1-A2'), 'Next: P1-A1: Export', '  Note: ASK(decide): Which? | ANSWER: both'),
    );
  });
});

test('a task that the agent has only noted on is printed, where the token of `complete` is cut off', async () => {
  const { project, command, shell } = await start([below('P1-A2', 'Never on prod.')]);
  await command('note', 'P1-A2', 'an idea');
  await project.run(['complete', 'P1-A1']);
  expect(await shell('npm run -s task:complete -- P1-A1 > /dev/null')).toMatch(
    /\nNext: P1-A2: Two\n {2}Note: an idea\n {2}Never on prod\.$/,
  );
});

describe('it is not printed', () => {
  test.each(['claude', 'codex', 'gemini', 'cursor'])("where complete's output holds it, in %s", async (host) => {
    const edits = [inNote('P1-A2', 'say "nein" to C:\\new, <b> & é @@OK@@'), below('P1-A2', '```\nif a:\n\tb\n\n```')];
    const { command, tool } = await start(edits, { host });
    expect([await command('complete', 'P1-A1'), await tool()]).toEqual(['', '']);
  });

  test.each([900, 1500, 5000])(
    'where the output holds it clipped, as with %i characters in each part',
    async (size) => {
      const words = 'Mind this. '.repeat(size / 11);
      const text = TASKS.replace('- P1-A1', `${words}\n\n$&`).replace(...below('P1-A1', words));
      const { complete } = await start([inNote('P1-A2', words), below('P1-A2', words)], { text });
      expect(await complete('P1-A1', WHOLE)).toBe('');
    },
  );

  test('where the call has added it as only a title', async () => {
    const { command, edit } = await start();
    expect([await command('add', '--top', 'Urgent'), await edit('- P1-A4', '- [ ] Sooner\n\n- P1-A4')]).toEqual([
      '',
      '',
    ]);
  });
});

describe('only its title is given, where a person has made it next', () => {
  const SHORT = 'Next: P1-A2: Two (see `list P1-A2`)';
  const HOLD = ['P1-A1 is held, so stop work on it for now. Its Status is:', '  on hold'];

  test('and the output holds it', async () => {
    const { project, command } = await start();
    project.change('TODO', 'on hold');
    expect(await command('list')).toBe(notice(...HOLD, SHORT));
  });

  test.each([
    ['a Note', NOTE],
    ['a label', ['- P1-A2', 'Staging only:\n\n$&']],
  ])('and it is watched, with a pointer to %s', async (_, edit) => {
    const { project, shell, tool } = await start([edit]);
    await shell('npm run -s task:list -- P1-A2 > /dev/null');
    project.change('TODO', 'on hold');
    expect(await tool()).toBe(notice(...HOLD, SHORT));
  });
});

test('words that are typed in it during the call are quoted, since its printout may be clipped', async () => {
  for (const filter of [TAIL, WHOLE]) {
    const { project, complete } = await start([below('P1-A2', 'Mind this. '.repeat(200))]);
    project.change('- P1-A3', 'Never on prod.\n\n$&');
    expect(await complete('P1-A1', filter)).toContain('New in the text of P1-A2:\n  Never on prod.');
  }
});

describe('while the call that has run add --top goes on', () => {
  async function during(edit, title = 'Migrate', ...more) {
    const { project, commands } = await start([]);
    return commands(['add', '--top', title], ...more, () => project.change(...edit));
  }

  test('words that are typed in the new task arrive, also after list has shown it', async () => {
    for (const more of [[], [['list']]]) {
      expect(await during(inNote('P1-A4', 'not on prod'), 'Migrate', ...more)).toMatch(
        /New in the Note of P1-A4:\n {2}not on prod\n.*\nNext: P1-A4: Migrate\n {2}Note: not on prod$/,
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
    expect(await commands(['add', '--top', 'Migrate'], ['note', 'P1-A4', 'mine'], ['list'])).toBe('');
    expect(await commands(['add', '--top', 'Tidy'], ['complete', 'P1-A5'], ['archive'])).toBe('');
  });
});
