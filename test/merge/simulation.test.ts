// Random team histories in real git, compared with a model of each task. support/worker.ts has the work and the checks.
// A quick share of the seeds runs by default. For more: SEEDS=300 npx vitest run simulation

import { test } from 'vitest';
import { Project, repository } from '../support/project';
import { seeds } from '../support/random';
import { ACTIONS, FIRST_FILES, newWorld, Worker } from '../support/worker';

const SEEDS = seeds(Number(process.env.SEEDS ?? 6)).slice(Number(process.env.FROM ?? 1) - 1);

test.each(SEEDS)('three branches that merge, rebase, squash and merge each other, seed %i', async (seed) => {
  const world = newWorld(seed, ACTIONS);
  const { pick } = world.rng;
  const project = repository().commit(FIRST_FILES);
  const workers = ['main', 'a', 'b'].map((branch) => new Worker(branch, project, world));
  for (const { name } of workers.slice(1)) project.git('branch', name);

  const join = async (worker, how, commit, facts) => {
    project.git('checkout', '-q', worker.name);
    if (how === 'rebase') await worker.rebase('rebase', commit);
    else {
      if (!worker.git('merge', ...(how === 'squash' ? ['--squash'] : ['--no-commit', '--no-ff']), commit))
        await worker.run('merge');
      worker.commit();
    }
    await worker.settle(facts);
  };
  for (let round = 0; round < 7; round++) {
    for (let commits = 0; commits < 3; commits++) {
      const worker = pick(workers);
      project.git('checkout', '-q', worker.name);
      await worker.work();
      worker.commit();
    }
    const into = pick(workers);
    const from = pick(workers.filter((worker) => worker !== into));
    const how = pick(['merge', 'rebase', 'squash', 'criss-cross']);
    const before = [project.git('rev-parse', into.name).trim(), [...into.facts]];
    await join(into, how, from.name, from.facts);
    if (how === 'criss-cross') await join(from, how, ...before);
  }
});

test.each(SEEDS)('three clones that pull in every way, and whose owners type and reword, seed %i', async (seed) => {
  const world = newWorld(seed, `${ACTIONS} type type reword reword reorder`);
  const { pick, int } = world.rng;
  const remote = repository().commit(FIRST_FILES);
  remote.git('config', 'receive.denyCurrentBranch', 'ignore');
  let pushed = [];
  const workers = ['a', 'b', 'c'].map((name) => {
    const clone = new Project();
    clone.git('clone', '-q', remote.dir, '.');
    return new Worker(name, clone, world);
  });

  for (let round = 0; round < 10; round++) {
    const worker = pick(workers);
    const how = pick(['merge', 'rebase', 'autostash']);
    for (let commits = 1 + int(2); commits > 0; commits--) {
      await worker.work();
      worker.checkMeanings();
      if (commits > 1 || how !== 'autostash') worker.commit();
    }
    // A new archive.md that git does not track yet would stop the pull.
    worker.project.git('add', '-A');
    if (how === 'merge') {
      if (!worker.git('pull', '--no-rebase')) await worker.run('merge').then(() => worker.commit());
    } else await worker.rebase('pull', '--rebase', '--autostash');
    if (worker.project.git('ls-files', '--unmerged')) await worker.run('merge');
    await worker.settle(pushed);
    worker.checkMeanings();

    // What is not pushed now meets more work later, and a rebase then drops its merge commits.
    if (int(3) === 0) continue;
    if (int(2) === 0) await worker.act('type', world.steps++).then(() => worker.commit());
    worker.log('push');
    worker.project.git('push', '-q');
    pushed = [...worker.facts];
  }
});
