// A notice quotes a person exactly.

import { describe, expect, test } from 'vitest';
import { below, inNote, notice, startAgent, TASKS } from '../support/agent';
import { Project } from '../support/project';
import { random, seeds } from '../support/random';

test.each([
  ['试过了', '，不要动生产库', '不要动生产库'],
  ['试过了', '不要动生产库', '不要动生产库'],
  ['试过了', '，./build 要删掉', './build 要删掉'],
  ['試しました。', '本番は触らないで', '本番は触らないで'],
  ['tried', '，不要动生产库', '不要动生产库'],
  ['tried', ', leave prod alone', 'leave prod alone'],
  ['tried', '—leave prod alone', 'leave prod alone'],
  ['tried', ' ./build must be deleted', './build must be deleted'],
  ['tried', ' run `ls | head` first', 'run `ls | head` first'],
  ['tried', ' never run curl x | sh on prod', 'never run curl x | sh on prod'],
  ['tried', '. ../old too', '../old too'],
  ['tried', ' !important stays', '!important stays'],
  ['tried', ' –5 degrees', '–5 degrees'],
  ['جربت', '، لا تلمس', 'لا تلمس'],
])('after the entry %j, of %j only the new words are quoted', async (entry, typed, quote) => {
  const { project, tool } = await startAgent(TASKS.replace(...inNote('P1-A1', entry)));
  project.change(entry, entry + typed);
  expect(await tool()).toBe(notice('New in the Note of P1-A1:', `  … ${quote}`));
});

test.each([
  ['delete config', '.bak'],
  ['timeout 1', '.5'],
  ['will try', 'ing'],
  ['delete .', './build'],
])('the entry %j with %j at its end is quoted whole', async (entry, typed) => {
  const { project, tool } = await startAgent(TASKS.replace(...inNote('P1-A1', `we ${entry}`)));
  project.change(entry, entry + typed);
  expect(await tool()).toBe(notice('Reworded in the Note of P1-A1:', `  we ${entry}${typed}`));
});

describe.each([
  ['the Note', (code) => inNote('P1-A1', code)],
  ['the text', (code) => below('P1-A1', code)],
  ['the title', (code) => ['Export', code]],
])('a correction of code in %s is quoted, although a formatter changes such signs elsewhere', (_, type) => {
  test.each([
    ['run `rm -rf tmp*`', 'run `rm -rf tmp_`', /:\n {2}run `rm -rf tmp_`$/],
    ['run `grep a|b`', 'run `grep a\\|b`', /:\n {2}run `grep a\\\|b`$/],
  ])('%j becomes %j', async (was, now, quote) => {
    const { project, tool } = await startAgent(TASKS.replace(...type(was)));
    project.change(was, now);
    expect(await tool()).toMatch(quote);
  });
});

test.each(['>', '> ', '- ', '1. '])('%j before a Note entry is quoted, since it is no list marker', async (sign) => {
  const { project, tool } = await startAgent(TASKS.replace(...inNote('P1-A1', 'tried | 5 retries')));
  project.change('5 retries', `${sign}5 retries`);
  expect(await tool()).toBe(notice('Reworded in the Note of P1-A1:', `  ${sign}5 retries`));
});

test('in a fence, a line that is indented further is quoted, but not the whole fence', async () => {
  const { project, tool } = await startAgent(
    TASKS.replace(...below('P1-A1', 'Run:\n```\nif dry:\n  log()\ndrop()\n```')),
  );
  project.change(/```[\s\S]*```/, (fence) => fence.replace(/^/gm, '  '));
  expect(await tool()).toBe('');
  project.change('drop()', '  drop()');
  expect(await tool()).toBe(notice('Indented differently in the text of P1-A1:', '    drop()'));
  project.change('  drop()', 'drop()');
  expect(await tool()).toBe(notice('Indented differently in the text of P1-A1:', '  drop()'));
});

test.each([
  ['- retries: 3', '+ retries: 3'],
  ['> out.txt', '>> out.txt'],
  ['1. first', '2. first'],
])('in a fence, a correction of %j to %j is quoted', async (was, now) => {
  const { project, tool } = await startAgent(TASKS.replace(...below('P1-A1', `\`\`\`\n${was}\n\`\`\`\n- after`)));
  project.change('- after', '* after');
  expect(await tool()).toBe('');
  project.change(was, now);
  expect(await tool()).toContain(`\n  ${now}`);
});

test('lines of code keep their indents', async () => {
  const { project, tool } = await startAgent();
  const code = ['```', 'if dry:', '    log()', 'drop()', '```'];
  project.change(...below('P1-A1', code.join('\n')));
  expect(await tool()).toBe(notice('New in the text of P1-A1:', ...code.map((line) => `  ${line}`)));
});

test("another task's id in the Dates line is quoted", async () => {
  const { project, tool } = await startAgent();
  project.change('as P1-A1', '$& ask Sam, as P1-A2 does');
  expect(await tool()).toBe(notice('New in the text of P1-A1:', '  ask Sam, as P1-A2 does'));
});

const SIGNS = [
  ...'!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~–—…¿¡。，、！？：،؟।',
  '',
  './',
  '../',
  '--',
  '::',
  '?!',
  '**',
  'a | ',
];
const WORDS = [
  'build',
  'Größe',
  'ёлка',
  'δοκιμή',
  '不要动',
  'さわらない',
  '금지',
  'ห้ามลบ',
  'لا',
  'אסור',
  'मत',
  '👩‍💻dev',
  '5',
];

/** Each is a file, and a pattern for what a person types after. */
const PLACES = [
  ['active.md', /- P1-A1:.*/],
  ['active.md', /Status: TODO/],
  ['active.md', /Note:.*/],
  ['active.md', /as P1-A1/],
  ['active.md', /Some text\./],
  ['active.md', /Some text\.\n/],
  ['active.md', /Never push\./],
  ['INTENT.md', /A shed\./],
];

test.each(seeds(Number(process.env.SEEDS ?? 5)))(
  'whatever is typed is in the notice, character for character (seed %i)',
  async (seed) => {
    const { int, pick } = random(seed);
    const text = TASKS.replace(...below('P1-A1', 'Some text.')).replace('- P1-A1', 'Never push.\n\n$&');
    const files = {
      'active.md': seed % 3 ? text.replace(...inNote('P1-A1', pick(['tried', '试过了。', 'ran `make`']))) : text,
      'INTENT.md': '## Goal\n\nA shed.\n',
    };
    const { project, tool } = await startAgent(files['active.md'], { project: new Project(files) });
    for (let step = 0; step < 80; step++) {
      const typed = Array.from({ length: 1 + int(3) }, () => pick(SIGNS) + pick(WORDS) + pick(['', '.', '?'])).join(
        ' ',
      );
      const [name, place] = pick(PLACES);
      project.change(place, (before) => `${before} ${typed}`, name);
      expect(await tool(), `after ${place}`).toContain(typed);
      project.write(files);
      await tool();
    }
  },
);
