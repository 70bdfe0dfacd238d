// Whether two titles, names or note entries are the same text.
// Formatters rewrite Markdown without changing what it means: Prettier turns `__init__.py` into `**init**.py`, and
// remark drops or adds backslashes. A retried `add` must still find its task, so we compare what they all preserve.
// They leave code between backticks alone, so that is compared literally.

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ', copy: '©', reg: '®' };

function decodeEntity(entity: string, name: string): string {
  const code = name.startsWith('#') ? Number(`0${name.slice(1)}`) : Number.NaN;
  return code <= 0x10ffff ? String.fromCodePoint(code) : (ENTITIES[name] ?? entity);
}

/** Texts with the same key are the same: with any spacing, after any formatter and, outside code, in any letter case. */
export function comparisonKey(text: string): string {
  return keyWithCode(text, (prose) => {
    const plain = prose.trim().toUpperCase().toLowerCase().normalize();
    // Most titles have no markup. Returning those early saves `add` 2 ms at 1,000 tasks.
    return /[\\&<[_*~]/.test(plain) ? withoutFormatting(plain).replace(/ ?\* ?/g, '*') : plain;
  });
}

/**
 * Texts with the same key differ only by a formatter's work. Letter case and spaces count, since a person may have
 * corrected `rm -r` to `rm -R`.
 */
export function exactKey(text: string): string {
  if (hasPartOfCode(text)) return literalKey(text);
  return keyWithCode(text, (prose) =>
    withoutFormatting(prose.normalize())
      .replace(/ ?\| ?/g, '|')
      .replace(/-{3,}/g, '---')
      // The line under a table's header may have any number of dashes.
      .replace(/(?<=\|:?)-+(?=:?\|)/g, '---'),
  );
}

/** Only white space does not count, and the backslash that remark puts before a stray backtick. */
export function literalKey(text: string): string {
  return withSingleSpaces(text).normalize().replaceAll('\\`', '`');
}

/** Code between two equal runs of backticks. The limit on their length keeps the search linear. */
const CODE_SPAN = /(?<![`\\])(`{1,9})(?!`)(.*?)(?<!`)\1(?!`)/s;

/** Whether code may start or end outside this text, as with a fence's first line, or one line of a wrapped span. */
export function hasPartOfCode(text: string): boolean {
  return /`|~~~/.test(text.replace(new RegExp(CODE_SPAN, 'gs'), ''));
}

function keyWithCode(text: string, keyOfProse: (prose: string) => string): string {
  const [prose = '', ...rest] = withSingleSpaces(text).split(CODE_SPAN);
  let key = keyOfProse(prose);
  // For each span, `rest` has its backticks, its code and the prose after it.
  for (let i = 0; i < rest.length; i += 3)
    key += `\`${rest[i + 1]?.trim().normalize()}\`${keyOfProse(rest[i + 2] ?? '')}`;
  return key;
}

function withSingleSpaces(text: string): string {
  return text.replace(/\s\s+|[^\S ]/g, ' ').trim();
}

function withoutFormatting(text: string): string {
  return (
    text
      .replace(/\\+(?=[!-/:-@[-`{-~])/g, '')
      .replace(/&(#?\w{1,8});/g, decodeEntity)
      // A bare address may become <address> or [address](http://address).
      .replace(/<([^\s<>@:.]{0,99}[@:.][^\s<>]{1,999})>/g, '$1')
      .replace(/\[([^\s[\]]{1,999})\]\((?:https?:\/\/|mailto:)?\1\)/g, '$1')
      .replaceAll('_', '*')
      .replaceAll('~~', '~')
  );
}

/** Thai, Japanese and Chinese characters. Such text has no spaces between its words. */
const UNSPACED = '\\u0e01-\\u0e5b\\u3041-\\u30ff\\u3400-\\u9fff';
/** Not in a regular expression literal, for which V8 would load Unicode's tables at every start. */
const SEPARATOR = '\\s\\p{P}$+<=>^`|~';

/**
 * The runs of characters between white space and punctuation, and each unspaced character alone. Quotes and escapes,
 * such as `\n`, drop out.
 */
export function wordsOf(text: string): string[] {
  const word = new RegExp(`[${UNSPACED}]|[^${SEPARATOR}${UNSPACED}]+`, 'gu');
  return text.replace(/\\[nrt]/g, ' ').match(word) ?? [];
}

/**
 * What has been typed after `was`. Only the separator is left out: a space with any punctuation before it, or one mark
 * that is written without a space, such as `—` or `，`. Undefined where the last word has only grown, as from `try` to
 * `trying`, or from `config` to `config.bak`.
 */
export function findAppendedWords(was: string, now: string): string | undefined {
  if (!now.startsWith(was)) return undefined;
  const mark = '[\\p{Terminal_Punctuation}–—]';
  const separator = `${mark}*\\s+|(?!\\p{ASCII})${mark}|(?=[${UNSPACED}])`;
  return new RegExp(`^(?:${separator})(.*)`, 'su').exec(now.slice(was.length))?.[1];
}

/** Whether more than half of the words of the shorter list are in the other. */
export function sharesMostWords(one: string[], other: string[]): boolean {
  const others = new Set(other);
  return one.filter((word) => others.has(word)).length > Math.min(one.length, other.length) / 2;
}
