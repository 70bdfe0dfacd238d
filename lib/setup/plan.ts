// Works out the new content of each file for `init`. Nothing is written here, so one invalid file stops all of it.

import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Failure } from '../signal';
import { type Content, readIfPresent } from '../system/files';
import { ACTIVE, INTENT, RULE } from '../system/root';
import { readManifest } from '../system/settings';
import { ACTIVE_TEMPLATE, INTENT_TEMPLATE } from '../templates';
import { addMissingHooks, openSettings, upgradeHooks } from './hooks';
import { HOSTS } from './hosts';
import { openJson } from './json';
import { findProgramPath, VENDOR, VENDORED_PROGRAM, vendoredFiles } from './program';
import { shippedRule } from './rule';
import { findRunner, OTHER_RUNNERS, wireScripts } from './scripts';

/** From a file's present bytes to its new ones, or to undefined to leave it. `say` adds a line to the output. */
export type Step = (bytes: Content, say: (line: string) => void) => Content;

/** The SHA-256 of each earlier version's rule. Such a rule is unedited, and so may be replaced. */
const EARLIER_RULES = ['e401b550357a985d65690ddc261acc6c196c884f8b8d2d799f5fb477a6383813'];

/** The steps by the files' names, in the order of writing. */
export function planSetup(root: string, hosts: string[], commands: string[]): Map<string, Step> {
  const program = findProgramPath(root);
  const indent = findJsonIndent(root);
  const formatJson = (value: object) => `${JSON.stringify(value, null, indent)}\n`;
  const steps = new Map<string, Step>();
  // The program comes first, so that no script or hook ever points at nothing.
  if (program === VENDORED_PROGRAM) for (const [name, bytes] of vendoredFiles(formatJson)) steps.set(name, () => bytes);
  steps.set(INTENT, createOnly(INTENT, INTENT_TEMPLATE));
  steps.set(RULE, planRule(findRunner(readManifest(root))));
  steps.set('package.json', (bytes, say) => {
    const manifest = openJson('package.json', bytes, { empty: formatJson({ private: true }) });
    for (const name of wireScripts(manifest, commands, program)) say(`Skipped the script ${name}: you have your own.`);
    return Buffer.from(manifest.text);
  });
  for (const [name, host] of HOSTS) {
    const isNamed = hosts.includes(name);
    steps.set(host.settings, (bytes, say) => {
      try {
        const file = openSettings(host, bytes, indent);
        const edited = upgradeHooks(file, name, root, program);
        if (edited.length > 0) say(`Kept your edit of the ${edited.join(', ')} hook in ${host.settings}.`);
        if (file.isChanged && host.needsAfterUpgrade) say(host.needsAfterUpgrade);
        if (isNamed) addMissingHooks(file, name, root, program);
        return file.isChanged ? Buffer.from(file.text) : undefined;
      } catch (error) {
        // A host that was not named only has its lines upgraded, so invalid settings there are not an error.
        if (isNamed || !(error instanceof Failure)) throw error;
        return undefined;
      }
    });
  }
  return steps.set(ACTIVE, createOnly(ACTIVE, ACTIVE_TEMPLATE));
}

/** New JSON files get the indent of the project's own, so that its formatter accepts them. */
function findJsonIndent(root: string): string {
  const texts = ['package.json', 'biome.json', 'biome.jsonc'].map((name) => readIfPresent(join(root, name)));
  return /\n([ \t]+)"/.exec(texts.join(''))?.[1] ?? '  ';
}

function createOnly(name: string, content: string): Step {
  return (bytes, say) => {
    if (!bytes) return Buffer.from(content);
    say(`Skipped ${name}: it exists.`);
    return undefined;
  };
}

/** The other runners have no common way to be silent, and need no `--`. */
function ruleFor(runner: string, rule: string): string {
  if (runner === 'npm') return rule;
  return rule.replaceAll('npm run -s', `${runner} run`).replace(' -- ARGS', ' ARGS').replace(' without `-s`', '');
}

function planRule(runner: string): Step {
  return (bytes, say) => {
    const shipped = shippedRule()?.toString();
    if (!shipped) {
      if (!bytes) say(`Skipped ${RULE}: ${VENDOR} has no copy. Restore it from git, or run init from the package.`);
      return undefined;
    }
    const present = bytes?.toString().replaceAll('\r\n', '\n');
    const wanted = ruleFor(runner, shipped);
    if (present === wanted) return undefined;
    const isUnedited = (text: string) =>
      ['npm', ...OTHER_RUNNERS].some((one) => ruleFor(one, shipped) === text) ||
      EARLIER_RULES.includes(createHash('sha256').update(text).digest('hex'));
    if (present === undefined || isUnedited(present)) return Buffer.from(wanted);
    const cure = "To get this version's, move it away, out of .cursor/rules, run init again, and copy your edits back";
    say(`Skipped ${RULE}: you have edited it. ${cure}.`);
    return undefined;
  };
}
