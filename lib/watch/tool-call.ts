// The tool call after which a hook runs. It is the only evidence of what the agent has done itself.

import type { HookEvent } from '../system/stdin';

export interface ToolCall {
  /** The command, or the file's name and the text of an edit. */
  input: string;
  /** Our tokens in its output, without their marks, such as `OK:COMPLETE:P1-A1`. */
  tokens: string[];
}

/** At the start and at a prompt. */
export const NO_CALL: ToolCall = { input: '', tokens: [] };

/** In these fields the agent only says what the call is for. */
const COMMENTARY = ['description', 'instruction', 'explanation'];

/** Every host has `tool_input`. Each has its own field for the output, so all the other fields are searched. */
export function readToolCall({ tool_input: input, ...rest }: HookEvent): ToolCall {
  return { input: textIn(input), tokens: JSON.stringify(rest).match(/(?<=@@)(?:OK|ERR):[^@]+(?=@@)/g) ?? [] };
}

function textIn(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  const fields = Object.entries(value).filter(([name]) => !COMMENTARY.includes(name));
  return fields.map(([, field]) => textIn(field)).join('\n');
}

/** As in `npm run -s task:note -- P1-A1`, `node bin/task.js note P1-A1` or `signal-task note P1-A1`. */
const TASK_COMMAND = /\btask(?::|(?:\.js)?["']? +)(list|note|ask|complete)\b[\s"'-]*(?<id>P\d+-A\d+)?/gi;
const NAMING_TOKEN = /^(?:OK:(?:TASK|NOTED|ASKED|ASKED_UNSENT|COMPLETE)|ERR:\w+):(?<id>P\d+-A\d+)/;

/** Whether it runs `note`, `ask` or `complete`, the commands that write in a task. */
export function isWritingCommand({ input }: ToolCall): boolean {
  return [...input.matchAll(TASK_COMMAND)].some(([, name]) => name !== 'list');
}

/** A shell command that only reads or stages files, up to its end or to a redirection. */
const READING_COMMAND = /(?:^|[;&|(\n]) *(?:git|grep|rg|cat|head|tail|wc) (?:'[^']*'|"[^"]*"|[^'";&|>\n]+)*/g;

/** Whether it names the file. `git add active.md && git commit -m 'stop the loop'` does not count. */
export function mayWrite({ input }: ToolCall, file: string): boolean {
  return input.includes(file) && input.replace(READING_COMMAND, '').includes(file);
}

/** The tasks that the agent has named in a command. The token may be cut off, or the id may be in a variable. */
export function namedIds({ input, tokens }: ToolCall): string[] {
  const matches = [...input.matchAll(TASK_COMMAND), ...tokens.map((token) => NAMING_TOKEN.exec(token))];
  return matches.flatMap((match) => match?.groups?.id?.toUpperCase() ?? []);
}

/** Whether the output has a token with one of these names, and with that id or project among its details. */
export function hasToken({ tokens }: ToolCall, names: string[], detail: string | undefined): boolean {
  return tokens.some((token) => {
    const [, name = '', details = ''] = token.split(':');
    return names.includes(name) && [details, ...details.split(',')].includes(detail ?? '');
  });
}
