// Splits the script of a shell call into commands and words, without running it. Every pattern takes linear time.
//
//   npm test && git commit -m 'undo the git stash'      [npm, test]  [git, commit, -m, undo the git stash]

/** A part of a word: a quoted string, an escaped character or a plain one. */
export const WORD_PART = /'[^']*'|"(?:[^"\\]|\\[\s\S])*"|\\.|[^\s'"\\;&|<>()]/.source;

/** Its groups are the delimiter, the rest of that line, and the text. One that is never closed ends with the script. */
export const HERE_DOCUMENT = /(?<!<)<<-? *["'\\]?([A-Za-z_]\w*)["']?([^\n]*)(?:\n(.*?)(?:\n\t*\1\b|$))?/s;

const COMMENT = /#.*/.source;
/** As in `2>&1` and `> log`. */
const REDIRECTION = `\\d?[<>]+&? *(?:${WORD_PART})*`;
const CONTINUED_LINE = /\\\r?\n/.source;

/** Each command as its words, without their quotes. The script of `sh -c` counts; any other quoted text is one word. */
export function splitScript(script: string): string[][] {
  const withoutDocuments = script.replace(new RegExp(HERE_DOCUMENT, 'gs'), '$2');
  const piece = new RegExp(`${COMMENT}|${REDIRECTION}|${CONTINUED_LINE}|([;&|()\\n])|((?:${WORD_PART})+)`, 'g');
  const commands: string[][] = [[]];
  for (const [, endOfCommand, word] of withoutDocuments.matchAll(piece)) {
    if (endOfCommand) commands.push([]);
    if (word) commands.at(-1)?.push(word.replace(/^(["'])(.*)\1$/s, '$2'));
  }
  return commands.flatMap((words) => {
    const shell = words.findIndex((word, i) => /\b(?:ba|z)?sh$/.test(word) && /^-\w*c$/.test(words[i + 1] ?? ''));
    return shell < 0 ? [words] : splitScript(words[shell + 2] ?? '');
  });
}
