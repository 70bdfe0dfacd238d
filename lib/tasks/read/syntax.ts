// The forms in which people type ids, headings, fields and statuses. They are gathered here so that the rest of the
// reader can ask "is this a Status line?" without knowing about bold labels, dashes and emoji.

import { readCounter } from '../ids';
import { type Field, isUnfinished, type LineInfo, type State } from './model';

/** A line's content of the form `label: value`, either of which may be wrapped in emphasis. */
export interface Labelled {
  label: string;
  value: string;
  /** Where the value, with the spaces around it, lies in the content. */
  from: number;
  to: number;
  /** Whether a colon or a dash follows the label. */
  separated: boolean;
  struck: boolean;
}

export type LabelReader = (content: string) => Labelled | undefined;

/**
 * A reader for one kind of label. It takes `Status: done`, `**Status**: done`, `**Status:** done`, `**Status: done**`.
 * `marks` are the characters that may be around the label.
 */
function labelReader(name: string, marks = '*_~`'): LabelReader {
  const pattern = new RegExp(
    `^([${marks}]{0,4})(${name})([${marks}]{0,4})(?:(\\s*(?:[:：–—]|--?(?!\\S)))|(?!\\S))`,
    'i',
  );
  return (content) => {
    const match = pattern.exec(content);
    if (!match) return undefined;
    const [, opener = '', label = '', closedAtOnce, separator] = match;
    let from = match[0].length;
    let to = content.length;
    let struck = false;
    if (opener && !closedAtOnce) {
      const closer = [...opener].reverse().join('');
      if (content.startsWith(closer, from)) {
        from += closer.length;
      } else if (content.trimEnd().endsWith(closer)) {
        to = content.trimEnd().length - closer.length;
        struck = opener.includes('~~');
      }
    }
    return { label, value: content.slice(from, to).trim(), from, to, separated: !!separator, struck };
  };
}

/** `Status done`, with no colon or dash, is only text. */
function requiringSeparator(read: LabelReader): LabelReader {
  return (content) => {
    const found = read(content);
    return found?.separated ? found : undefined;
  };
}

export const readIdLabel = labelReader('P\\d{1,15}-A\\d{1,15}');
export const readProjectLabel = requiringSeparator(labelReader('P\\d{1,15}'));
export const readCurrentLabel = requiringSeparator(labelReader('Current\\sproject'));
/** In backticks these words are code, such as the name of a column in a plan. */
export const readFieldLabel = requiringSeparator(labelReader('Status|Notes?|Dates', '*_~'));

/** `[wiki]: https://example.com "Title"`. The address must look like one, so that `[urgent]: stop` stays text. */
const LINK_DEFINITION = /^\[[^\]^][^\]]*\]:\s*(?=\S*?(?:[/#]|[.:]\w))\S+(?:\s+["'(].*["')])?\s*$/;

/**
 * `Current project:`, a link definition, or an aside such as a comment. These belong to the file, not to a task or
 * heading.
 */
export function isFileLine({ kind, indent, content, aside }: LineInfo): boolean {
  if (aside) return true;
  if (kind === 'hiddenStart') return !!readCounter(content);
  return kind === 'text' && (!!readCurrentLabel(content) || (indent < 2 && LINK_DEFINITION.test(content)));
}

export function fieldOf({ label }: Labelled): Field {
  const name = label.toLowerCase();
  return name === 'status' || name === 'dates' ? name : 'note';
}

/** A checkbox at the start of a bullet: its mark, and its length with the spaces after it. remark writes `\[ ]`. */
export function readBox(content: string): { mark: string; length: number } | undefined {
  const match = /^\\?\[\s?([^\s\]]?)\ufe0f?\s?\](?:\s+|$|(?=[^([:]))/u.exec(content);
  return match ? { mark: match[1] ?? '', length: match[0].length } : undefined;
}

/** Whether a line starts as `- [ ] title`, `- P1-A1: title` or `### P1-A1: title` does. */
export function looksLikeTask({ kind, content }: LineInfo): boolean {
  if (kind !== 'bullet' && kind !== 'heading') return false;
  return !!readIdLabel(content)?.separated || (kind === 'bullet' && !!readBox(content));
}

/** What a line looks like: a Status, a task in a wrong form or place, a plain bullet, or a table or odd list. */
export function resemblance({ kind, content }: LineInfo): 'status' | 'task' | 'bullet' | 'list' | undefined {
  if (kind !== 'bullet' && kind !== 'text') return undefined;
  const label = readFieldLabel(content);
  if (label && fieldOf(label) === 'status') return 'status';
  // Also a box or an id behind a quote mark, a word processor's bullet, or a dash that lacks its space.
  const bare = kind === 'text' ? content.replace(/^[\s>*+•◦▪·–—-]{0,12}/, '') : content;
  const box = readBox(bare);
  if (box && (kind === 'bullet' || /^\[[ xX]?\]/.test(bare))) {
    return boxState(box.mark) === 'completed' || box.length === bare.length ? undefined : 'task';
  }
  if (/^[*_`]{0,3}P\d+[-‐–]A\d+[*_`]{0,3}\s?[:：–—]|^☐/i.test(bare)) return 'task';
  if (kind === 'bullet') return /[^\s*_=-]/.test(content) ? 'bullet' : undefined;
  return /^(?:[|•◦▪·–]|-[^\s\d-]|>\s?[-*+]\s|TODO\b|[-:]{2,}\s?\|)/.test(content) ? 'list' : undefined;
}

export function boxState(mark: string): State {
  return mark === '' ? 'todo' : mark === 'x' || mark === 'X' ? 'completed' : 'other';
}

/** The text of a wholly struck-through title, else undefined. */
export function struckText(title: string): string | undefined {
  return title.length > 4 && title.startsWith('~~') && title.indexOf('~~', 2) === title.length - 2
    ? title.slice(2, -2)
    : undefined;
}

/**
 * Splits a status at its remark. A box before it is left out. A comma or colon starts a remark only after a name that we
 * know.
 *
 *   done (see the log)     done                  (see the log)
 *   open - ask Sam         open                  - ask Sam
 *   cancelled, too dear    cancelled             - too dear
 *   on hold, for legal     on hold, for legal
 *   TODO ::1 is down       TODO                  ::1 is down
 */
export function splitStatus(status: string): { name: string; remark: string } {
  const text = status.slice(readBox(status)?.length);
  const splitAt = (end: number) => ({ name: text.slice(0, end).trim(), remark: text.slice(end).trim() });
  const isKnownUpTo = (end: number) => stateOfName(text.slice(0, end)) !== 'other';

  const bracketOrDash = /(?!^)(?:[([–—]|\s--?\s)/.exec(text)?.index ?? text.length;
  const comma = text.slice(0, bracketOrDash).search(/[,;:，：]/);
  const isAtComma = comma > 0 && isKnownUpTo(comma);
  const at = isAtComma ? comma : bracketOrDash;
  if (at === text.length || !isKnownUpTo(at)) return splitAt(at);

  // The signs after the name's last space are part of the remark.
  const signs = /[a-z][^a-z\s]*(\s[^a-z]*)$/i.exec(text.slice(0, at))?.[1] ?? '';
  if (signs || !isAtComma) return splitAt(at - signs.length);
  const rest = text.slice(comma + 1).trim();
  return { name: text.slice(0, comma).trim(), remark: rest && `- ${rest}` };
}

/** A status without its name, if that is a known one. */
export function remarkOf(status: string): string {
  const { name, remark } = splitStatus(status);
  return statusState(name) === 'other' ? `${name} ${remark}`.trim() : remark;
}

/** Not a regular expression literal, for which V8 would load Unicode's tables at every start. */
const DECORATION = '[^\\p{L}\\p{N}?~]';

/** Whether a status's name gives a reason, as `on hold, waiting for legal` does and `blocked` does not. */
export function givesReason(name: string): boolean {
  if (statusState(name) !== 'other') return false;
  const words = name.split(new RegExp(DECORATION, 'u')).filter(Boolean);
  return !/^[a-z]*$/i.test(words.join(' '));
}

export function statusState(status: string): State {
  if (status === 'TODO' || status === '') return 'todo';
  if (status === 'COMPLETED') return 'completed';
  const box = readBox(status);
  if (box?.mark) return boxState(box.mark);
  if (box) return statusState(status.slice(box.length, 100));
  return stateOfName(splitStatus(status).name);
}

export function isFinishedStatus(status: string): boolean {
  return !isUnfinished({ state: statusState(status) });
}

function stateOfName(name: string): State {
  // Emoji, emphasis and spacing are ignored. A question mark or a strike changes the meaning, so those count.
  const word = name.replace(new RegExp(DECORATION, 'gu'), '');
  if (/^(todo|notstarted|open|pending|inprogress|wip|doing)$/i.test(word)) return 'todo';
  if (/^(completed?|done|closed|finished)$/i.test(word)) return 'completed';
  return /^(cancell?ed|dropped|wontdo)$/i.test(word) ? 'cancelled' : 'other';
}
