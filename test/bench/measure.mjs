// Times whole processes. Each run follows a run of `node -e 0`, so both meet the same load.

import { spawnSync } from 'node:child_process';

// Extra certificates triple Node's start-up, which would hide every ratio.
const { NODE_EXTRA_CA_CERTS, ...environment } = process.env;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function once({ argv: [file, ...args], cwd, env, input = '', before, expect }) {
  before?.(env);
  const start = performance.now();
  const run = spawnSync(file, args, { cwd, env: { ...environment, ...env }, input, maxBuffer: 2 ** 28 });
  const time = performance.now() - start;
  if (run.status !== 0 || (expect && !expect.test(run.stdout))) {
    throw new Error(`${[file, ...args].join(' ')} went wrong:\n${run.stdout}${run.stderr}`);
  }
  return { time, run };
}

/** In MiB, from GNU time, which reports the largest process of the tree. */
function peakMemory(work) {
  if (spawnSync('/usr/bin/time', ['-f', '%M', 'true']).status !== 0) return undefined;
  const { run } = once({ ...work, argv: ['/usr/bin/time', '-f', '%M', ...work.argv] });
  return Number(String(run.stderr).trim().split('\n').at(-1)) / 1024;
}

export const BASELINE = { argv: [process.execPath, '-e', '0'] };

export function measure(work, runs, against = BASELINE) {
  const bytes = once(work).run.stdout.length;
  const pairs = Array.from({ length: runs }, () => [once(against).time, once(work).time]);
  const [baseline, time] = [0, 1].map((i) => median(pairs.map((pair) => pair[i])));
  return { time, ratio: time / baseline, memory: peakMemory(work), bytes };
}

export function row(name, size, { time, ratio, memory, bytes }) {
  const cells = [
    name,
    size.toLocaleString('en'),
    time.toFixed(0),
    ratio.toFixed(2),
    memory?.toFixed(0) ?? 'n/a',
    bytes,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
