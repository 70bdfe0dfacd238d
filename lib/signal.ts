// What a command answers: plain lines, then one token such as `@@OK:ADDED:P1-A1@@`.
// An agent acts on the token alone, so every token is listed here, and users' text is escaped so it cannot forge one.

import { describeBug } from './bug';
import { redact } from './secrets';

type Success =
  | 'ADDED'
  | 'AGE'
  | 'ALREADY_COMPLETE'
  | 'ARCHIVED'
  | 'ASKED'
  | 'ASKED_UNSENT'
  | 'AUDIT'
  | 'CHECK'
  | 'COMPLETE'
  | 'EXISTS'
  | 'HANDOFF'
  | 'HELP'
  | 'INIT'
  | 'LIST'
  | 'MERGED'
  | 'NOTED'
  | 'SWITCH'
  | 'TASK'
  | 'VERSION';

type Fault =
  | 'CHECK'
  | 'CONFIG'
  | 'CONFLICT'
  | 'DUPLICATE_ID'
  | 'FILE'
  | 'INTERNAL'
  | 'IO'
  | 'LOCKED'
  | 'NO_GIT'
  | 'NO_INTENT'
  | 'NOT_FOUND'
  | 'SECRET'
  | 'TOO_LONG'
  | 'USAGE'
  | 'VERIFY'
  | 'WAITING';

/** A token's name, with or without details after it: `MERGED`, or `ADDED:P1-A1`. */
type Detailed<Name extends string> = Name | `${Name}:${string}`;

/** Plain lines, not yet escaped, and the token that ends them. */
export interface Signal {
  lines: string[];
  token: string;
}

/** Text that is ready to print. Only `hook` and `list --json`, which answer in JSON, build it themselves. */
interface Output {
  output: string;
  failed?: boolean;
}

/** Prints a plain line at once, while a command is still running. */
export type Progress = (line: string) => void;

export type Reply = Signal | Output;

export function ok(name: Detailed<Success>, lines: string[] = []): Signal {
  return { lines, token: `@@OK:${name}@@` };
}

/** An expected way to fail. Its lines give the cause first and the cure last. */
export class Failure extends Error implements Signal {
  readonly token: string;
  readonly lines: string[];

  constructor(name: Detailed<Fault>, ...lines: string[]) {
    super(lines.join(' '));
    this.token = `@@ERR:${name}@@`;
    this.lines = lines;
  }
}

const IO_CURES: Record<string, string> = {
  ENOSPC: 'Free some disk space',
  EDQUOT: 'Free some of your disk quota',
  EACCES: 'Give this user access to the file and its folder',
  EPERM: 'Give this user access to the file and its folder',
  EROFS: 'Work in a folder that can be written',
  ENOENT: 'Check that the path exists',
};

/** The code of an error that the operating system raised, such as ENOSPC. */
export function systemCode(error: unknown): string | undefined {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? code : undefined;
}

/** A `Failure`, or an error of the operating system. Any other error is a bug, which no `catch` may hide. */
export function isExpected(error: unknown): boolean {
  return error instanceof Failure || systemCode(error) !== undefined;
}

/** Any error as a token: a `Failure` as it is, a system error as IO, and anything else as a bug. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const message = error instanceof Error ? error.message : String(error);
  const code = systemCode(error);
  if (!code) {
    const cure = 'Report these lines with the command that you ran.';
    return new Failure('INTERNAL', `signal-task hit a bug: ${message}`, ...describeBug(error), cure);
  }
  // The end of the message may name a temporary file, which would make the output differ from run to run.
  const cause = message.replace(/(\.lock)[\\/].*/, "$1'");
  return new Failure(`IO:${code}`, `The system refused: ${cause}`, `${IO_CURES[code] ?? 'Fix that'}, then try again.`);
}

/** One line with no control character. */
export function toOneLine(text: string): string {
  return text.replace(/[\t-\r\x85\u2028\u2029]/g, ' ').replace(/[^ -~\xa0-\uffff]/g, '');
}

/** Text as it may be printed: one line, with secrets hidden and `@@` broken up, so `@@OK@@` prints as `@\@OK@\@`. */
export function printable(text: string): string {
  return redact(toOneLine(text)).replace(/@(?=@)/g, '@\\');
}

/** The lines of a longer text. Secrets are hidden before it is split, because a private key spans many lines. */
export function redactedLines(text: string): string[] {
  return redact(text).split(/\r\n|[\r\n]/);
}

/** Data as it may be printed, under the same rules as `printable`. */
export function printableJson(data: unknown): string {
  const json = JSON.stringify(data, (_, value) => (typeof value === 'string' ? redact(toOneLine(value)) : value));
  return json.replace(/@{2,}/g, (run) => '\\u0040'.repeat(run.length));
}

/** Printable text cut to `width` characters. The patterns drop half an emoji that the cut would leave. */
export function clip(text: string, width: number, keep: 'start' | 'end' = 'start'): string {
  const whole = printable(text);
  if (whole.length <= width) return whole;
  if (keep === 'start') return `${whole.slice(0, width - 1).replace(/[\ud800-\udbff]$/, '')}…`;
  return `…${whole.slice(whole.length - width + 1).replace(/^[\udc00-\udfff]/, '')}`;
}

export function render({ lines, token }: Signal): string {
  return `${lines.map((line) => `${printable(line)}\n`).join('')}${token}\n`;
}

export function toOutput(reply: Reply): Output {
  return 'output' in reply ? reply : { output: render(reply), failed: reply instanceof Failure };
}
