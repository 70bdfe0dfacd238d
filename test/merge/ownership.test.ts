// Each task and each heading gets words of its own, in random forms. Whatever commands run, on one branch or on two that
// are then merged, a task is shown with its own words, those of its headings, and no others.
// For more seeds than the default: SEEDS=500 npx vitest run ownership

import { expect, test } from 'vitest';
import { splitLines } from '../../lib/tasks/lines';
import { parseTaskFile } from '../../lib/tasks/read/parse';
import { formatAsTyped } from '../../lib/tasks/show/as-typed';
import { formatTask } from '../../lib/tasks/show/view';
import { board } from '../support/history.mjs';
import { NOW, repository } from '../support/project';
import { random, seeds } from '../support/random';

const SEEDS = seeds(Number(process.env.SEEDS ?? 40)).slice(Number(process.env.FROM ?? 1) - 1);

/** `@` is the word. Some forms repeat a line that others have too, which git and `merge` could confuse. */
const TEXTS = [
  '\n@.',
  '\nAsk first.\n@.',
  '\n@.\n\nAsk first.',
  '\n> @',
  '\nSteps:\n\n- @\n  - \n',
  '\n```\n@\n\n---\n```',
  '\n**Ask @!**',
];
const BELOW_TASK = [...TEXTS, '@.', '\n@.\n\n[link]: /docs\n\nMore.'];
/** A heading's form and its level. */
const HEADINGS = [
  ['### @', 3],
  ['#### @', 4],
  ['---\n\n@.', 7],
  ['* * *\n\n@.', 7],
  ['@:', 8],
  ['**@:**', 8],
  ['**@**', 8],
];

/** A word such as `t3w7` belongs to the task titled `t3`, and `h2w8` to the heading `h2`. */
const ownerOf = (word) => word.split('w')[0];
const wordsIn = (lines) => lines.join('\n').match(/\b[th]\d+w\d+\b/g) ?? [];
const isAdded = ({ name }) => name === 'Added';

class Owner {
  words = [];
  count = 0;
  log = [];

  constructor(seed) {
    this.rng = random(seed);
    this.project = repository();
  }

  word(owner, form) {
    this.words.push(`${owner}w${++this.count}`);
    return form.replace('@', this.words.at(-1));
  }

  /** A first file, and the headings that each of its tasks is under. */
  plan() {
    const { int, pick } = this.rng;
    const expected = {};
    const lines = [
      board()
        .replace('# Tasks\n', `$&${this.word('h0', pick(TEXTS))}\n`)
        .trimEnd(),
    ];
    let open = [];
    let mayBeBold = true;
    for (let group = 0, groups = 1 + int(4); group < groups; group++) {
      // The first tasks may be right under the project's heading.
      const hasHeading = group > 0 || int(2) === 0;
      const [form, level] = pick(HEADINGS.filter(([one]) => mayBeBold || one !== '**@**'));
      if (hasHeading) {
        const heading = `h${++this.count}`;
        open = [...open.filter((one) => one.level < level), { heading, level }];
        lines.push('', this.word(heading, form), ...(level < 7 && int(2) ? [this.word(heading, pick(TEXTS))] : []));
      }
      if (level < 8 || group === 0) mayBeBold = hasHeading && form === '**@**';
      for (let tasks = 1 + int(3); tasks > 0; tasks--) {
        const title = `t${++this.count}`;
        expected[title] = ['h0', ...open.map((one) => one.heading)].sort();
        lines.push('', `- [ ] ${title}`, ...(int(2) ? [this.word(title, '  - [x] @')] : []));
        if (int(3)) lines.push(this.word(title, pick([...BELOW_TASK, ...(mayBeBold ? [] : ['\n**@**'])])));
      }
    }
    this.project.write({ 'active.md': `${lines.join('\n')}\n` });
    return expected;
  }

  read(name = 'active.md') {
    return parseTaskFile(splitLines(this.project.has(name) ? this.project.read(name) : ''));
  }

  explain() {
    return [...this.log, this.project.read(), this.project.has('archive.md') && this.project.read('archive.md')].join(
      '\n',
    );
  }

  async run(...args) {
    const TASK_NOW = new Date(Date.parse(NOW) + ++this.count * 1000).toISOString();
    const { token, text } = await this.project.run(args, { env: { TASK_NOW } });
    this.log.push(`${args.join(' ')} → ${token}`);
    expect(token, `${text}\n${this.explain()}`).toMatch(/^@@OK/);
    return text;
  }

  /** Checks the words that each task is shown with, and returns the headings that those of active.md are under. */
  look() {
    const [active, archive] = [this.read(), this.read('archive.md')];
    const wordsOf = (owners) => this.words.filter((word) => owners.includes(ownerOf(word))).sort();
    for (const task of archive.tasks)
      expect(wordsIn(formatAsTyped(archive, task)).sort(), this.explain()).toEqual(wordsOf([task.title]));
    const entries = active.tasks.map((task) => {
      const shown = [...new Set(wordsIn(formatTask(active, task)))].sort();
      const headings = [...new Set(shown.map(ownerOf))].filter((owner) => owner[0] === 'h').sort();
      expect(shown, this.explain()).toEqual(wordsOf([task.title, ...headings]));
      return [task.title, headings];
    });
    return Object.fromEntries(entries);
  }

  /** One command or edit. No task's headings change, but for one that goes to the top or is new. */
  async step() {
    const { pick } = this.rng;
    const before = this.look();
    const { tasks, lines, headings } = this.read();
    const ready = tasks.filter(({ state, waiting }) => state === 'todo' && !waiting);
    const task = pick(ready);
    const action = pick(
      task ? 'add new top note ask complete complete archive archive type type intro'.split(' ') : ['add'],
    );
    const insert = (at, text) => {
      this.log.push(`type ${JSON.stringify(text)}`);
      this.project.write({
        'active.md': `${lines
          .map((line) => line.text)
          .toSpliced(at, 0, text)
          .join('\n')}\n`,
      });
    };
    const title = action === 'top' ? task.title : `t${++this.count}`;
    const expected = { ...before };

    if (action === 'add' || action === 'new' || action === 'top') {
      await this.run('add', ...(action === 'add' ? [] : ['--top']), title);
      expected[title] = before[tasks.at(action === 'add' ? -1 : 0)?.title] ?? this.look()[title];
      if (
        action === 'add' &&
        isAdded(this.read().tasks.at(-1).heading) &&
        !isAdded(tasks.at(-1)?.heading ?? {}) &&
        tasks[0]
      ) {
        // Under `Added`, it has the headings that the last and the next task share, and none that the last one lacks.
        const [ofLast, ofNew] = [expected[title], this.look()[title]];
        const ofBoth = ofLast.filter((heading) => before[(ready[0] ?? tasks[0]).title].includes(heading));
        expect(ofNew, this.explain()).toEqual(expect.arrayContaining(ofBoth));
        expected[title] = ofLast.filter((heading) => ofNew.includes(heading));
      }
    } else if (action === 'type') {
      // A line that ends in a colon is a task's text only where no task follows it.
      const isLast = task === tasks.at(-1) && !headings.some(({ at }) => at > task.start);
      insert(task.end, this.word(task.title, pick([...TEXTS, ...(isLast ? ['\nCheck @:'] : [])])));
    } else if (action === 'intro') {
      const heading = pick(headings.filter(({ kind, name }) => kind === 'markdown' && !/^(Tasks|Added)$/.test(name)));
      const at = heading.name === 'P1: app' ? Math.max(heading.end, heading.body + 2) : heading.end;
      insert(at, this.word(ownerOf(wordsIn([heading.name])[0] ?? 'h0'), pick(TEXTS)));
    } else {
      await this.run(action, ...(action === 'archive' ? [] : [task.id, 'text']));
    }
    expect(expected, this.explain()).toMatchObject(this.look());
  }

  async work(branch) {
    this.log.push(`on ${branch}`);
    for (let steps = 1 + this.rng.int(7); steps > 0; steps--) await this.step();
    this.project.commit();
    return this.look();
  }
}

test.each(SEEDS)('seed %i', async (seed) => {
  const owner = new Owner(seed);
  const { project } = owner;
  const planned = owner.plan();
  await owner.run('list');
  expect(owner.look(), owner.explain()).toEqual(planned);

  const base = await owner.work('the base');
  const baseWords = [...owner.words];
  project.git('checkout', '-qb', 'side');
  const theirs = await owner.work('side');
  const theirWords = owner.words.slice(baseWords.length);
  project.git('checkout', '-q', 'main');
  owner.words = baseWords;
  const ours = await owner.work('main');

  project.tryGit('merge', 'side');
  owner.words.push(...theirWords);
  const report = await owner.run('merge');
  const result = owner.look();
  const titles = [...owner.read().tasks, ...owner.read('archive.md').tasks].map(({ title }) => title);
  expect(titles, owner.explain()).toEqual(expect.arrayContaining(Object.keys({ ...ours, ...theirs })));
  for (const [title, headings] of Object.entries(result)) {
    const versions = [ours[title], theirs[title]].filter(Boolean);
    const changed = versions.filter((one) => `${one}` !== `${base[title]}`);
    const isEitherRight = changed.length === 0 || report.includes('Both sides reordered');
    expect(isEitherRight ? versions : changed, `${title}\n${owner.explain()}`).toContainEqual(headings);
  }
});
