// Turns what users pass into what may be stored: one line, with no secret key in it, that reads back as the same text.

import { findSecrets } from '../secrets';
import { clip, Failure, toOneLine } from '../signal';
import { normalizeId } from './ids';
import { isEmptyAnswer } from './note-entries';
import { describeLine } from './read/markdown';
import { LONGEST_NAME } from './read/projects';
import { readBox, struckText } from './read/syntax';

function cleanText(text: string, what: string, limit: number): string {
  const clean = toOneLine(text).replace(/\s+/g, ' ').trim();
  if (!clean) throw new Failure('USAGE', `The ${what} is missing or empty.`, 'Give it in single quotes, after `--`.');
  const [secret] = findSecrets(clean);
  if (secret) {
    throw new Failure('SECRET', `The ${what} holds ${secret.kind}.`, 'Leave it out, and say only where it is kept.');
  }
  if (clean.length > limit && [...clean].length > limit) {
    throw new Failure(
      'TOO_LONG',
      `The ${what} is over ${limit} characters.`,
      'Shorten it, and put the rest in further notes.',
    );
  }
  return clean;
}

/** An agent that means to work on a task may guess `add P1-A2` or `switch P1-A2`. */
export function rejectId(text: string, what: string): void {
  const id = normalizeId(text);
  if (id) throw new Failure('USAGE', `${id} is a task id, not a ${what}.`, `To see that task, run \`list ${id}\`.`);
}

export function cleanTitle(text: string): string {
  const title = cleanText(text, 'title', 300);
  rejectId(title, 'title');
  if (struckText(title) === undefined) return title;
  throw new Failure('USAGE', 'A struck-through title would read as a cancelled task.', 'Leave out the ~~ marks.');
}

/** A line of a list, without its bullet or number and its empty box. A ticked box says something, so it stays. */
export function withoutListMarker(line: string): string {
  const { kind, content } = describeLine(line);
  if (kind !== 'bullet') return line;
  const box = readBox(content);
  return box?.mark === '' ? content.slice(box.length) : content;
}

export function cleanQuestion(text: string): string {
  return cleanText(text, 'question', 1000);
}

export function cleanEntry(text: string): string {
  const entry = cleanText(text, 'note', 1000);
  if (!isEmptyAnswer(entry) && !/^(?:ASK\(|VERIFY[:：])/.test(entry)) return entry;
  throw new Failure(
    'USAGE',
    'A note cannot be a bare ANSWER: or start with ASK( or VERIFY:, which mark questions and failed checks.',
    'Reword it, or use `ask` for a question.',
  );
}

export function cleanName(text: string): string {
  const name = cleanText(text, 'project name', LONGEST_NAME);
  // A heading drops the # marks at its end.
  if (!/[@:]|(?:^|\s)#+$/.test(name)) return name;
  throw new Failure('USAGE', 'A project name cannot hold @ or :, or end in a lone #.', 'Choose another name.');
}

export function cleanId(text: string | undefined): string {
  const id = normalizeId(text ?? '');
  if (id) return id;
  const cause = text?.trim() ? `"${clip(text, 60)}" is not a task id.` : 'The task id is missing.';
  throw new Failure('USAGE', cause, 'Give one like P1-A1, after `--`. `list` shows them.');
}
