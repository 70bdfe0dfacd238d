// The `task:NAME` scripts in package.json, and the runner that starts them.

import { isObject, type JsonObject } from '../system/settings';
import type { JsonFile } from './json';

/** A script that some version of `init` wrote with a path in it. Any other is the user's own. */
const OUR_SCRIPT = /^node (?:(?:\.\.\/)*node_modules\/|\.)signal-task\/bin\/task\.js (\w+)$/;

/** Returns the names of the scripts that were skipped because the user has their own. */
export function wireScripts(manifest: JsonFile, commands: string[], program: string): string[] {
  const scripts = manifest.objectAt('scripts');
  // By its name, the runner finds an installed copy in any folder above, as a worktree inside the project needs.
  const call = program.includes('node_modules/') ? 'signal-task' : `node ${program}`;
  return commands.flatMap((command) => {
    const name = `task:${command}`;
    const wanted = `${call} ${command}`;
    const script = scripts[name];
    if (script === wanted) return [];
    if (script !== undefined && OUR_SCRIPT.exec(String(script))?.[1] !== command) return name;
    manifest.set(['scripts', name], wanted);
    return [];
  });
}

export const OTHER_RUNNERS = ['pnpm', 'yarn', 'bun'];

/** npm, unless `devEngines` makes npm refuse to run scripts here. */
export function findRunner({ devEngines }: JsonObject): string {
  if (!isObject(devEngines)) return 'npm';
  // Each field is one choice or a list of them, and the last one's `onFail` says what happens if none fits.
  const required = (field: unknown, present: string) => {
    const choices = [field].flat().filter(isObject);
    const isBarred =
      !choices.some(({ name }) => name === present) && !/warn|ignore/.test(String(choices.at(-1)?.onFail));
    return isBarred ? choices.map(({ name }) => name) : [];
  };
  const names = [...required(devEngines.packageManager, 'npm'), ...required(devEngines.runtime, 'node')];
  return names.map(String).find((name) => OTHER_RUNNERS.includes(name)) ?? 'npm';
}
