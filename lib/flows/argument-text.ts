// The text that a command is given: its words joined, or standard input for a lone `-`.

import { Failure } from '../signal';
import { readStdin } from '../system/stdin';
import { decode } from '../tasks/encoding';

export function wantsStdin(words: string[]): boolean {
  return words.length === 1 && words[0] === '-';
}

export async function readStdinLines(): Promise<string[]> {
  const bytes = await readStdin();
  try {
    return decode(bytes, 'Standard input').map((line) => line.text);
  } catch {
    throw new Failure('USAGE', 'Standard input is not text.', 'Send it as UTF-8.');
  }
}

export async function readText(words: string[]): Promise<string> {
  return (wantsStdin(words) ? await readStdinLines() : words).join(' ');
}

/** Several arguments may be an unquoted sentence, or a guessed flag such as `-m`. The user gets to see the result. */
export function joinNotice(words: string[], stored: string): string[] {
  return words.length > 1 ? [`Joined ${words.length} arguments into: ${stored}`] : [];
}
