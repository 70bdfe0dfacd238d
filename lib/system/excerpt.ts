// Cuts a command's output down to what an agent needs: the reason for the first failure, and the end.
// The end alone is not enough, since test runners go on to list other tests. No tool has a parser of its own here.

import { stripVTControlCharacters } from 'node:util';
import { redact } from '../secrets';
import { clip, printable, redactedLines } from '../signal';

export interface Excerpt {
  lines: string[];
  /** The first line that names a failing test, or else gives a reason. Undefined where no line reports a failure. */
  summary: string | undefined;
  /** All of the output, without colours and secrets, if `lines` has only a part of it. */
  whole: string | undefined;
}

/** How a line that says why something failed starts. */
const REASON = new RegExp(
  `^\\s{0,40}(?:${[
    '[\\w.]{0,80}(?:Error|Exception)(?: \\[\\w+\\])?:', // AssertionError [ERR_ASSERTION]: 2 == 3
    '(?:\\S{1,300}(?::| -) )?(?:fatal )?error(?:\\[\\w+\\]| TS\\d+)?:', // a.ts:1:7 - error TS2322: …
    '\\[error\\] ', // [error] a.js: SyntaxError: …
    '\\d+:\\d+ +error ', // 1:1  error  'x' is not defined
    "thread '.{1,300} panicked at",
    'Expected:|E {3}',
    'Difference \\(|Value (?:is|must) |Rejected promise|Error thrown',
    '● (?!Console)', // ● adds two numbers
  ].join('|')})`,
);
/** ESLint's `✖ 51 problems` is not a test. Python's unittest writes `FAIL: test_adds (test_sum.Sum.test_adds)`. */
const FAILED_TEST = /^\s{0,40}(?:not ok\b|[✖✕✗×✘●] (?!Console|\d+ problem))|^(?:FAIL|ERROR): \w+ \([\w.]+\)/;
/** Mocha marks no test in this way. It gives the reasons below a line such as `5 failing`. */
const COUNT_OF_FAILED = /^ {0,40}\d+ failing$/;
/** These say only that something failed: `--- FAIL: TestAdd`, `FAIL a.test.js`, `error Command failed`. */
const VERDICT = /^[\s-]{0,40}(?:FAIL(?:ED)?\b|✖ )|^(?:\S+: |npm )?error\b/;
/** A test that is expected to fail: `not ok 1 - rounds # TODO`, or `✖ rounds (2ms) # not yet`. */
const TODO_TEST = / # TODO\b|ms\) # /;

const MOST_LINES = 40;
const LINES_AT_END = 16;
/** The test's name is among these. */
const LINES_ABOVE_REASON = 10;
const LONGEST_LINE = 400;

export function excerptOf(output: string): Excerpt {
  const all = toPlainLines(output);
  const searched = withoutTodoTests(all);
  const failure = findFailure(searched);
  const lines = keepAround(all, failure).map((line) => clip(line, LONGEST_LINE));
  const summaryAt = findLine(searched, FAILED_TEST) ?? failure;
  const isWhole = all.length <= MOST_LINES && all.every(({ length }) => length <= LONGEST_LINE);
  return {
    lines,
    summary: summaryAt === undefined ? undefined : all[summaryAt]?.trim(),
    whole: isWhole ? undefined : `${all.join('\n')}\n`,
  };
}

/**
 * A colour code inside a key hides it from redaction, so keys are searched for once the colours are gone. They are also
 * searched for before that, since a colour code may be all that separates a key from the word before it.
 */
function toPlainLines(output: string): string[] {
  return output.trim() ? redactedLines(stripVTControlCharacters(redact(output)).trimEnd()).map(printable) : [];
}

/**
 * The line to start from. Where a test is marked as failed, its reason comes below that mark: a passing test may have
 * logged an error earlier. The last lines are shown anyway, and may only say `Error: Command failed`.
 */
function findFailure(lines: string[]): number | undefined {
  const test = findLine(lines, FAILED_TEST) ?? findLine(lines, COUNT_OF_FAILED);
  if (test === undefined) return findLine(lines, REASON) ?? findLine(lines, VERDICT);
  const reason = test + (findLine(lines.slice(test), REASON) ?? 0);
  const isShownAnyway = reason >= lines.length - LINES_AT_END && test < lines.length - MOST_LINES;
  return isShownAnyway ? test : reason;
}

function findLine(lines: string[], pattern: RegExp): number | undefined {
  const at = lines.findIndex((line) => pattern.test(line));
  return at < 0 ? undefined : at;
}

/** Empties the line of each such test, and the lines that are indented under it. */
function withoutTodoTests(lines: string[]): string[] {
  let todoIndent = Infinity;
  return lines.map((line) => {
    const indent = line.search(/\S/);
    if (indent >= 0 && indent <= todoIndent) todoIndent = TODO_TEST.test(line) ? indent : Infinity;
    return todoIndent < Infinity ? '' : line;
  });
}

/** The lines around a failure, and the last ones. With no failure, or one near the end, just the last ones. */
function keepAround(lines: string[], failure: number | undefined): string[] {
  const start = Math.max((failure ?? lines.length) - LINES_ABOVE_REASON, 0);
  const extra = lines.length - MOST_LINES;
  if (start >= extra) return [...leftOut(extra), ...lines.slice(-MOST_LINES)];
  return [
    ...leftOut(start),
    ...lines.slice(start, start + MOST_LINES - LINES_AT_END),
    ...leftOut(extra - start),
    ...lines.slice(-LINES_AT_END),
  ];
}

function leftOut(count: number): string[] {
  return count > 0 ? ['… (some output is left out)'] : [];
}
