import { ok, type Signal } from '../signal';
import { type Args, COMMANDS, unknownCommand, usageOf } from './table';

export function run({ words: [wanted] }: Args): Signal {
  if (wanted !== undefined && !COMMANDS.has(wanted)) throw unknownCommand(wanted);
  const shown = [...COMMANDS].filter(([name]) => wanted === undefined || name === wanted);
  const width = Math.max(...shown.map(([name]) => usageOf(name).length));
  return ok('HELP', [
    'Usage: npm run -s task:NAME -- ARGS, or signal-task NAME ARGS',
    ...shown.map(([name, { summary }]) => `  ${usageOf(name).padEnd(width)}  ${summary}`),
    'Put text in single quotes. TEXT may be -, read from stdin. The last line is the outcome.',
  ]);
}
