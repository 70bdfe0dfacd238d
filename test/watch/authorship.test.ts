// A change is the agent's own only if its tool call shows it.

import { describe, expect, test } from 'vitest';
import { below, blockOf, inNote, startAgent, TASKS } from '../support/agent';
import { block } from '../support/history.mjs';
import { POSIX, Project } from '../support/project';

const WITH_STEPS = TASKS.replace('as P1-A1\n', '$&  - [ ] buy paint\n  - [ ] sand it\n');
const [ONE, TWO] = ['P1-A1', 'P1-A2'].map((id) => blockOf(id).exec(WITH_STEPS)[0]);

describe('nothing comes back', () => {
  test.each(['claude', 'codex', 'gemini', 'cursor'])("from the agent's commands in %s", async (host) => {
    const text = TASKS.replace(...below('P1-A1', 'Some text.')).replace('- P1-A1', 'Now:\n\n$&');
    const { command } = await startAgent(text, { host });
    const commands = [
      ['note', 'P1-A1', "it's a | b, in C:\\new — 整理 🚀"],
      ['note', 'P1-A1', 'again'],
      ['note', 'P1-A1', 'again'],
      ['add', 'Four'],
      ['add', '--top', 'Zero'],
      ['add', '--top', 'Three'],
      ['ask', 'P1-A3', '--urgent', 'Why?'],
      ['note', 'P1-A3', 'ANSWER: because'],
      ...[3, 5, 1].map((number) => ['complete', `P1-A${number}`, 'done']),
      ['archive'],
      ['switch', 'other, new'],
      ['add', 'First'],
      ['switch', 'app'],
    ];
    for (const args of commands) expect(await command(...args), args.join(' ')).toBe('');
  });

  test('from several commands in one call', async () => {
    const { commands } = await startAgent(`${TASKS}\n- [ ] Typed\n`);
    const calls = ['note P1-A1 x; note P1-A1 y', 'complete P1-A1; complete P1-A2; archive', 'add New; ask P1-A3 Why?'];
    for (const call of calls) expect(await commands(...call.split('; ').map((line) => line.split(' '))), call).toBe('');
  });

  test.runIf(POSIX)("from the gate's entries", async () => {
    const signalTask = { verify: 'echo "Error: a | b"; test -f ok' };
    const { project, command } = await startAgent(TASKS, { project: new Project({ 'package.json': { signalTask } }) });
    for (const id of [1, 1, 1, 1, 1, 2]) expect(await command('complete', `P1-A${id}`)).toBe('');
    project.write({ ok: '' });
    expect(await command('complete', 'P1-A2', 'fixed')).toBe('');
    expect((await project.tasks()).map(({ status, waiting }) => [status, waiting]).slice(0, 2)).toEqual([
      ['TODO', true],
      ['COMPLETED', false],
    ]);
  });

  test('from ask, on a task whose earlier answer goes on below its note', async () => {
    const answered = inNote('P1-A1', 'ASK(decide): Which? | ANSWER: the first\n\nBut keep 2019.');
    const { command } = await startAgent(TASKS.replace(...answered));
    expect(await command('ask', 'P1-A1', 'Which table?')).toBe('');
  });

  test.each([
    ['ticks a step', '[ ] buy', '[x] buy'],
    ['ticks two steps', '[ ] buy paint\n  - [ ] sand', '[x] buy paint\n  - [x] sand'],
    ['deletes a step', '  - [ ] sand it\n', ''],
    ['swaps two steps', 'buy paint\n  - [ ] sand it', 'sand it\n  - [ ] buy paint'],
    ['cancels its task', 'Status: TODO', 'Status: dropped - too dear'],
    ['strikes its task through', 'P1-A1: Export', 'P1-A1: ~~Export~~'],
    ['holds its task', 'TODO', 'on hold'],
    ['rewords its task', 'Export', 'Export as CSV'],
    ['deletes its task', ONE, ''],
    ['moves another task up', ONE + TWO, TWO + ONE],
    ['types a task at the top', '- P1-A1', '- [ ] Urgent\n\n- P1-A1'],
    ['types text under a heading', '- P1-A1', 'Never push.\n\n- P1-A1'],
    ['types text under no task', 'as P1-A3\n', 'as P1-A3\n\n## Rules\nNever push.\n'],
  ])('when the agent %s with its edit tool', async (_, from, to) => {
    const { edit, tool } = await startAgent(WITH_STEPS);
    expect([await edit(from, to), await tool()]).toEqual(['', '']);
  });

  test('when the agent lifts a hold, or rewrites the goal', async () => {
    const project = new Project({ 'INTENT.md': '## Goal\nA shed.\n' });
    const { edit } = await startAgent(TASKS.replace('TODO', 'on hold'), { project });
    expect(await edit('on hold', 'TODO')).toBe('');
    expect(await edit('A shed.', 'A barn,\nby May.', 'INTENT.md')).toBe('');
  });

  test('when the agent writes the whole file, or sends a patch', async () => {
    const { project, tool, shell } = await startAgent(WITH_STEPS);
    const content = project.change('[ ] buy', '[x] buy').change('TODO', 'cancelled').read();
    expect(await tool({ tool_input: { file_path: 'active.md', content } })).toBe('');
    project.change('Two', 'Second');
    expect(await shell('*** Update File: active.md\n@@\n-- P1-A2: Two\n+- P1-A2: Second\n')).toBe('');
  });

  test
    .runIf(POSIX)
    .each([
      ["sed 's/TODO/done/' active.md | head -n 14 > new; tail -n +15 active.md >> new; mv new active.md"],
      ['cat >> active.md <<END\n\n## Rules\nNever push.\nEND'],
      ["printf '\\n## Rules\\nNever push.\\n' >> active.md"],
    ])('from %s', async (line) => {
    const { project, shell } = await startAgent();
    const output = project.sh(line);
    expect([project.read() === TASKS, await shell(line, output)]).toEqual([false, '']);
  });
});

describe('what someone else has typed is not swallowed', () => {
  test.each([
    ['docker stop web', inNote('P1-A1', 'stop')],
    ['git add active.md', inNote('P1-A1', 'stop')],
    ['git add active.md', below('P1-A1', '!!!')],
    ['git add active.md && git commit -m "P1-A1 done"', ['TODO', 'done']],
    ['git add active.md && git commit -m "P1-A1: Export"', [blockOf('P1-A1'), '']],
    ["npm run -s task:add -- 'stop the server'", below('P1-A1', 'stop')],
    ['sed -i s/nonstop/x/ active.md', inNote('P1-A1', 'stop')],
    ['docker stop web; npm run -s task:list', inNote('P1-A1', 'stop')],
    ['docker stop web; cat active.md', inNote('P1-A1', 'stop')],
    ["git add active.md && git commit -m 'stop the loop; see active.md'", inNote('P1-A1', 'stop')],
    ["grep -nE 'Status: (TODO|cancelled)' active.md", ['TODO', 'cancelled']],
    ["npm run -s task:add -- 'Let users skip this step'", inNote('P1-A1', 'skip this')],
    ["npm run -s task:note -- P1-A2 'stop'", inNote('P1-A1', 'stop')],
  ])('by `%s`, for the edit %j', async (line, edit) => {
    const { project, shell } = await startAgent();
    project.change(...edit);
    expect(await shell(line)).toMatch(/^active.md has changed\.\n.*P1-A1/);
  });

  test("by the call's description, or by its output", async () => {
    const { project, tool } = await startAgent();
    project.change(...inNote('P1-A1', 'stop'));
    const tool_input = { command: 'cat active.md', description: 'See whether to stop' };
    expect(await tool({ tool_input, tool_response: project.read() })).toMatch(/ {2}stop$/);
  });

  test.each([
    ['', 'do NOT touch the prod db', '  do NOT touch the prod db'],
    ['', 'stop', '  stop'],
    ['tried a retry', 'do NOT touch the prod db', '  … do NOT touch the prod db'],
  ])("by the agent's own note, where the Note had %j and %j is typed", async (earlier, typed, quote) => {
    const { project, command } = await startAgent();
    if (earlier) await command('note', 'P1-A1', earlier);
    project.change(...inNote('P1-A1', typed));
    expect(await command('note', 'P1-A1', 'will stop the server')).toBe(
      `active.md has changed.\nNew in the Note of P1-A1:\n${quote}`,
    );
  });

  test("by the agent's first note on that task", async () => {
    const { project, command } = await startAgent();
    project.change(...inNote('P1-A3', 'CSV'));
    expect(await command('note', 'P1-A3', 'started')).toMatch(/Note of P1-A3:\n {2}CSV$/);
  });

  test("by the agent's edit of another task with the same words", async () => {
    const { project, edit } = await startAgent();
    project.change('TODO', 'cancelled');
    expect(await edit('Three\n  - Status: TODO', 'Three\n  - Status: cancelled')).toContain('P1-A1 is cancelled');
  });

  test.each([
    ['cancelled - too dear', 'COMPLETED (was cancelled) - too dear'],
    ['TODO (as CSV)', 'COMPLETED (as CSV)'],
    ['done', 'COMPLETED'],
  ])('by complete, where the Status has just become %j', async (status, shown) => {
    const { project, command } = await startAgent();
    project.change('TODO', status);
    expect(await command('complete', 'P1-A1')).toContain(`Its Status is:\n  ${shown}\n`);
  });

  test('by complete, where another task is put first later in the same call', async () => {
    const { project, commands } = await startAgent();
    const putFirst = () => project.change('- P1-A1', `${block('P1-A9', 'Urgent')}\n$&`);
    expect(await commands(['complete', 'P1-A1'], putFirst)).toBe('active.md has changed.\nNext: P1-A9: Urgent');
  });
});
