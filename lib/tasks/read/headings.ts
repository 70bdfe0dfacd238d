// The one place that says what a heading is. These all count, from the outermost to the innermost:
//
//   ## Billing        or `Billing` underlined with `===` or `---`
//   ---               a break, which is a heading with no name
//   **Staging:**      a label: a paragraph of one short line that ends in a colon, or is bold
//
// A label counts only right above a task, which outline.ts checks, or above the comment `<!-- label -->`.

import { LABEL_COMMENT } from './asides';
import { infoAt, nextNonBlank } from './markdown';
import type { Heading, LineInfo } from './model';
import { isFileLine, readCurrentLabel, readFieldLabel, readProjectLabel } from './syntax';

/** Markdown's own headings have the levels 1 to 6. */
const BREAK_LEVEL = 7;
const LABEL_LEVEL = 8;

const LONGEST_LABEL = 60;

/** The heading that starts at a line, if that line is a heading whatever follows it. */
export function readHeading(infos: LineInfo[], at: number): Heading | undefined {
  const { kind } = infoAt(infos, at);
  if (kind === 'heading') return readHashHeading(infos, at);
  if (kind === 'break') return { kind: 'break', level: BREAK_LEVEL, name: '', at, body: at + 1 };
  if (kind !== 'text') return undefined;
  return hasLabelComment(infos, at) ? readLabel(infos, at) : readUnderlinedHeading(infos, at);
}

function readHashHeading(infos: LineInfo[], at: number): Heading | undefined {
  const { indent, level, content } = infoAt(infos, at);
  const name = content.trimEnd().replace(/\s#+$/, '').trimEnd();
  // An indented heading is part of the text above it, unless it names a project.
  const isHeading = indent < 2 || (indent < 4 && readProjectLabel(name));
  return isHeading ? { kind: 'markdown', level, name, at, body: at + 1 } : undefined;
}

function readUnderlinedHeading(infos: LineInfo[], at: number): Heading | undefined {
  const { indent, content } = infoAt(infos, at);
  if (indent > 0 || infoAt(infos, at - 1).kind !== 'blank') return undefined;
  const underline = infoAt(infos, at + 1);
  if (underline.kind !== 'text' && underline.kind !== 'break') return undefined;
  if (!/^(?:={2,}|-{2,})\s*$/.test(underline.content)) return undefined;
  // A sentence above `---` is meant as text above a break, whatever Markdown makes of it.
  if (readFieldLabel(content) || readCurrentLabel(content) || /[.!。]$/.test(content.trimEnd())) return undefined;
  return { kind: 'markdown', level: underline.content[0] === '=' ? 1 : 2, name: content.trim(), at, body: at + 2 };
}

/** The label that a line would be, if it were right above a task. */
export function readLabel(infos: LineInfo[], at: number): Heading | undefined {
  const text = infoAt(infos, at).content.trim();
  const isOwnParagraph = isUnindentedText(infoAt(infos, at)) && !isUnindentedText(infoAt(infos, at - 1));
  if (!isOwnParagraph || text.length > LONGEST_LABEL || readFieldLabel(text)) return undefined;

  // `Staging:`, `**Staging:**` or `**Staging**:`, but no quote, table row or HTML.
  const beforeColon = /^[*_]*([^*_>|<].*?)[*_]*[:：][*_]*$/.exec(text)?.[1];
  // A bold sentence, such as `**Never touch production.**`, is an instruction.
  const bold = /^(?:\*\*|__)([^*]*[^*.!?。])(?:\*\*|__)$/.exec(text)?.[1];
  const name = beforeColon ?? bold;
  if (!name) return undefined;
  return { kind: beforeColon ? 'label' : 'boldLabel', level: LABEL_LEVEL, name: name.trim(), at, body: at + 1 };
}

function isUnindentedText(line: LineInfo): boolean {
  return line.kind === 'text' && line.indent === 0 && !isFileLine(line);
}

/** A formatter may put a blank line between a label and its comment. */
export function hasLabelComment(infos: LineInfo[], at: number): boolean {
  return infoAt(infos, nextNonBlank(infos, at + 1)).content.trimEnd() === LABEL_COMMENT;
}

export function isLabel({ level }: Heading): boolean {
  return level === LABEL_LEVEL;
}
