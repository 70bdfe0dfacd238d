// Proves that the agent has edited a file. The call's replacements are applied to the text that the hook last read.
// If that gives the file as it is now, nobody else has changed it.
//
//   last read       the call                     now                          proof
//   Status: TODO    replace `TODO` by `done`     Status: done                 yes
//   Status: TODO    replace `TODO` by `done`     Status: done, Note: stop     no
//   Status: TODO    sed -i s/TODO/done/          Status: done                 no, since it is no edit tool

import { resolve } from 'node:path';
import { redact } from '../secrets';
import { ignoreSystemError, realPath } from '../system/files';
import { isPatch } from './tool-call';

interface Replacement {
  /** A relative path starts from the hook's working folder, as it does for the host's tools. */
  path: string;
  was: string;
  now: string;
  isForAll?: boolean;
}

/** Keys are never saved, so the texts and the replacements are compared without them, and with one kind of line end. */
export function toReplayText(text: string): string {
  return redact(text).replace(/\r\n?/g, '\n');
}

/** `before` and `after` come from `toReplayText`. */
export function isReproduced(input: unknown, path: string, before: string, after: string): boolean {
  // A private key with no END line hides the rest of the file, and so any edit there.
  if (after.endsWith('[a private key]')) return false;
  const all = readReplacements(input);
  const isThatFile = (named: string) => ignoreSystemError(() => realPath(resolve(named)) === realPath(path));
  const ownPaths = [...new Set(all.map((one) => one.path))].filter(isThatFile);
  const replacements = all.filter((one) => ownPaths.includes(one.path));
  const givesFile = (edits: Replacement[]) => replay(before, edits)?.trimEnd() === after.trimEnd();
  return replacements.length > 0 && (givesFile(replacements) || givesFile(replacements.map(withLineEndIfDeleted)));
}

/** Where the new text is empty, some edit tools also remove the line end after the old text. */
function withLineEndIfDeleted(replacement: Replacement): Replacement {
  return replacement.now === '' ? { ...replacement, was: `${replacement.was}\n` } : replacement;
}

/** Each replacement is searched for below the one before it. Undefined if one is not found. */
function replay(text: string, replacements: Replacement[]): string | undefined {
  let done = '';
  let rest = text;
  for (const replacement of replacements) {
    const was = toReplayText(replacement.was);
    const now = toReplayText(replacement.now);
    if (replacement.isForAll) return text.split(was).join(now);
    // A hunk that only adds lines, with none around them, goes at the end.
    const at = was ? rest.indexOf(was) : rest.length;
    if (at < 0) return undefined;
    done += rest.slice(0, at) + now;
    rest = rest.slice(at + was.length);
  }
  return done + rest;
}

/** The input is a patch, has one as its `command`, or has `old_string` and `new_string`, or `old_str` and `new_str`. */
function readReplacements(input: unknown): Replacement[] {
  const fields = (input ?? {}) as Record<string, unknown>;
  const patch = fields.command ?? input;
  if (typeof patch === 'string' && isPatch(patch)) return readPatch(patch);
  const path = fields.file_path ?? fields.path;
  const was = fields.old_string ?? fields.old_str;
  const now = fields.new_string ?? fields.new_str;
  if (typeof path !== 'string' || typeof was !== 'string' || typeof now !== 'string') return [];
  return [{ path, was, now, isForAll: !!(fields.replace_all || fields.allow_multiple) }];
}

/** The format of `apply_patch`. A hunk starts with `@@`, or with `@@ LINE` if it is to be searched for below LINE. */
function readPatch(patch: string): Replacement[] {
  return patch.split(/^\*\*\* /m).flatMap((section) => {
    const [, path, body = ''] = /^Update File: (.*)\r?\n([\s\S]*)/.exec(section) ?? [];
    if (!path) return [];
    return body.split(/^(?=@@)/m).flatMap((hunk) => {
      const above = /^@@ (.+)/.exec(hunk)?.[1];
      const textWithout = (sign: RegExp) => hunk.replace(sign, '').replace(/^[ +-]/gm, '');
      const change = { path, was: textWithout(/^[@+].*\r?\n/gm), now: textWithout(/^[@-].*\r?\n/gm) };
      return above ? [{ path, was: above, now: above }, change] : change;
    });
  });
}
