// One agent and its owner, doing random work in real git, with a model of what the task files must then state.
// They follow only what the output tells them: they run `merge` on a conflict, or when `list` names it.

import { expect } from 'vitest';
import { splitLines } from '../../lib/tasks/lines';
import { entriesOf } from '../../lib/tasks/note-entries';
import { parseTaskFile } from '../../lib/tasks/read/parse';
import { block, board } from './history.mjs';
import { NOW } from './project';
import { random } from './random';

const OLD = ['old1', 'old2', 'old3'];
export const FIRST_FILES = { 'active.md': board(...OLD.map((title, i) => block(`P1-A${i + 1}`, title))) };
export const ACTIONS =
  'add add top note note ask answer answer complete complete cancel reorder archive archive switch';

/** The first word of a title names the task. Rewording adds a second. */
const nameOf = ({ title }) => title.split(' ')[0];

/** What the workers of one history share. On a frozen clock, their tasks share ids and dates. */
export function newWorld(seed, actions) {
  const rng = random(seed);
  return { rng, actions: actions.split(' '), frozenClock: seed % 3 === 0, steps: 0, log: [], reworded: new Set() };
}

export class Worker {
  /** What it has done or merged in, such as `t3 note n7`, `t3 asked q4` and `t3 finished`. */
  facts = new Set(OLD.map((title) => `${title} exists`));
  /** The task that each id has meant in its active.md. */
  meanings = new Map();

  constructor(name, project, world) {
    Object.assign(this, { name, project, world });
  }

  read(name = 'active.md') {
    return parseTaskFile(splitLines(this.project.has(name) ? this.project.read(name) : ''));
  }

  log(line) {
    this.world.log.push(`${this.name}: ${line}`);
  }

  async run(...args) {
    const time = new Date(Date.parse(NOW) + (this.world.frozenClock ? 0 : this.world.steps++ * 1000));
    const result = await this.project.run(args, { env: { TASK_NOW: time.toISOString() } });
    this.log(`${args.join(' ')} → ${result.token}${args[0] === 'merge' ? `\n${result.text}` : ''}`);
    expect(result.token, this.explain(result.text)).toMatch(/^@@OK/);
    return result;
  }

  git(...args) {
    this.log(`git ${args.join(' ')}`);
    return this.project.tryGit(...args);
  }

  commit() {
    this.log('commit');
    this.project.sh(`git add -A && git commit -q --allow-empty -m ${this.world.steps++}`);
  }

  explain(problem) {
    const files = ['active.md', 'archive.md'].filter((name) => this.project.has(name));
    return [problem, ...this.world.log, ...files.map((name) => this.project.read(name))].join('\n');
  }

  async work() {
    const { rng, actions } = this.world;
    for (let count = 1 + rng.int(4); count > 0; count--) await this.act(rng.pick(actions), this.world.steps++);
  }

  async act(action, n) {
    const { rng, reworded, frozenClock } = this.world;
    const { pick } = rng;
    const { tasks: all, lines } = this.read();
    const tasks = all.filter(({ id }) => id);
    const open = tasks.filter(({ state }) => state === 'todo');
    const candidates = {
      answer: open.filter((one) => one.waiting),
      complete: open.filter((one) => !one.waiting),
      ask: open,
      cancel: open,
      // Two rewordings would be a true clash. Without a date of its own a task cannot be followed: see docs/merging.md.
      reword: tasks.filter((one) => !frozenClock && !reworded.has(nameOf(one)) && !one.title.startsWith('typed')),
    };
    const task = pick(candidates[action] ?? tasks);
    const record = (fact, name = nameOf(task)) => this.facts.add(`${name} ${fact}`);
    const save = (edited) => {
      this.log(`${action} ${action === 'type' ? `typed${n} below ` : ''}${task.id}, by hand`);
      this.project.write({ 'active.md': edited.map((line) => `${line.text}\n`).join('') });
    };

    if (action === 'archive') await this.run('archive');
    else if (action === 'switch') await this.run('switch', pick(['app', 'app', 'shared', this.name]));
    else if (action === 'add' || action === 'top' || !task) {
      await this.run('add', ...(action === 'top' ? ['--top'] : []), `t${n}`);
      record('exists', `t${n}`);
    } else if (action === 'type') {
      save(lines.toSpliced(task.end, 0, { text: '' }, { text: `- [ ] typed${n}` }));
      record('exists', `typed${n}`);
    } else if (action === 'reword') {
      save(lines.with(task.start, { text: `${lines[task.start].text} reworded` }));
      reworded.add(nameOf(task));
      record('reworded');
    } else if (action === 'note') {
      await this.run('note', task.id, `n${n}`);
      record(`note n${n}`);
    } else if (action === 'ask') {
      await this.run('ask', task.id, `q${n}`);
      record(`asked q${n}`);
    } else if (action === 'answer') {
      await this.run('note', task.id, `ANSWER: a${n}`);
      record(`answered ${/(q\d+) \| ANSWER:(?: \||$)/.exec(task.note)[1]} a${n}`);
    } else if (action === 'complete') {
      await this.run('complete', task.id);
      record('finished');
    } else if (action === 'cancel') {
      save(lines.with(task.fields.status.at, { text: '  - Status: cancelled' }));
      record('finished');
    } else {
      const moved = lines.slice(task.start - 1, task.end);
      const below = lines[pick(task.project.tasks.filter((one) => one !== task))?.end - 1];
      if (below) save(lines.flatMap((line) => (moved.includes(line) ? [] : line === below ? [line, ...moved] : line)));
    }
  }

  /** Runs a git command that rebases, to its end. */
  async rebase(...args) {
    for (let done = this.git(...args); !done; done = this.git('rebase', '--continue')) {
      await this.run('merge');
      this.project.git('add', '-A');
    }
  }

  /** After a join that brought those facts: reads the next task, as an agent would, and checks the files. */
  async settle(facts) {
    for (const fact of facts) this.facts.add(fact);
    const { text } = await this.run('list');
    const offered = /^Next: \S+ (\w+)/m.exec(text)?.[1];
    expect(this.facts.has(`${offered} finished`), this.explain(`${offered} is offered again`)).toBe(false);
    if (text.includes('`merge`')) await this.run('merge');
    if (this.project.git('status', '--porcelain')) this.commit();
    this.checkFacts();
  }

  /** The files must state exactly the facts: none lost, none on another task, and nothing twice. */
  checkFacts() {
    const tasks = [...this.read().tasks, ...this.read('archive.md').tasks];
    const stated = tasks.flatMap((task) => {
      const entries = entriesOf(task.note).flatMap((entry, i, all) => {
        const asked = /^ASK\(decide\): (.*)/.exec(all[i - 1])?.[1];
        if (entry.startsWith('ASK(')) return [];
        if (!entry.startsWith('ANSWER:')) return `note ${entry}`;
        return entry === 'ANSWER:' ? `asked ${asked}` : `answered ${asked} ${entry.slice('ANSWER: '.length)}`;
      });
      const [name, ...rewording] = task.title.split(' ');
      const finished = task.state === 'todo' ? [] : ['finished'];
      return ['exists', ...rewording, ...finished, ...entries].map((fact) => `${name} ${fact}`);
    });
    const facts = [...this.facts];
    const isAnswered = (fact) => facts.some((other) => other.startsWith(`${fact.replace(' asked ', ' answered ')} `));
    expect(stated.sort(), this.explain('the facts differ')).toEqual(facts.filter((fact) => !isAnswered(fact)).sort());
    expect(new Set(tasks.map(({ id }) => id)).size, this.explain('an id appears twice')).toBe(tasks.length);
  }

  /** An agent that remembers an id must never change another task with it. */
  checkMeanings() {
    for (const task of this.read().tasks.filter(({ id }) => id)) {
      if (!this.meanings.has(task.id)) this.meanings.set(task.id, nameOf(task));
      expect(nameOf(task), this.explain(`${task.id} has come to mean another task`)).toBe(this.meanings.get(task.id));
    }
  }
}
