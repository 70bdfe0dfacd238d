// Changes a JSON file by splicing its text, so that its indent, line ends, key order and numbers stay as they are.
// `JSON.stringify` would lose the comments in a host's settings, and spread inline arrays over many lines.

import { isUtf8 } from 'node:buffer';
import { Failure } from '../signal';
import type { Content } from '../system/files';
import { isObject, type JsonObject, parseObject } from '../system/settings';

export type JsonPath = (string | number)[];

interface Node {
  start: number;
  end: number;
  /** An object's or a list's members, each with the position at which it starts, key included. */
  members: { key: string | number; at: number; value: Node }[];
}

const STRING = '"(?:[^"\\\\]|\\\\.)*"';
const TOKEN = new RegExp(`${STRING}|[{}[\\]]|[^\\s,:{}[\\]"]+`, 'g');
const STRING_OR_COMMENT = new RegExp(`${STRING}|//.*|/\\*[^]*?\\*/`, 'g');

interface Options {
  /** The text of a file that does not exist yet. */
  empty?: string;
  /** For a file that has no indent of its own yet. */
  indent?: string;
  /** Whether the file's reader allows comments. */
  allowsComments?: boolean;
}

export function openJson(name: string, bytes: Content, options: Options = {}): JsonFile {
  if (bytes && !isUtf8(bytes))
    throw new Failure('CONFIG', `${name} is not UTF-8.`, 'Save it as UTF-8, then try again.');
  return new JsonFile(name, bytes?.toString().trim() ? bytes.toString() : (options.empty ?? '{}\n'), options);
}

export class JsonFile {
  isChanged = false;

  constructor(
    readonly name: string,
    public text: string,
    private readonly options: Options = {},
  ) {}

  get value(): JsonObject {
    return parseObject(this.name, this.withoutComments());
  }

  /** The object under a key at the top. A missing one is empty. */
  objectAt(key: string): JsonObject {
    const { [key]: value = {} } = this.value;
    if (isObject(value)) return value;
    throw this.wrongShape(key, 'an object');
  }

  wrongShape(key: string, shape: string): Failure {
    return new Failure('CONFIG', `In ${this.name}, ${key} is not ${shape}.`, 'Fix it, then try again.');
  }

  /** Sets the value at a path, adding what is missing on the way. An index past a list's end appends. */
  set(path: JsonPath, value: unknown): void {
    let node = parseTree(this.withoutComments());
    for (const [depth, key] of path.entries()) {
      const member = node.members.findLast((candidate) => candidate.key === key);
      if (!member) {
        const nest = (inner: unknown, name: JsonPath[0]) => (typeof name === 'number' ? [inner] : { [name]: inner });
        this.append(node, key, path.slice(depth + 1).reduceRight(nest, value));
        return;
      }
      node = member.value;
    }
    this.splice(node.start, node.end, JSON.stringify(value));
  }

  /** The text with spaces in place of comments. */
  private withoutComments(): string {
    if (!this.options.allowsComments) return this.text;
    return this.text.replace(STRING_OR_COMMENT, (found) => (found[0] === '"' ? found : found.replace(/./g, ' ')));
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.isChanged = true;
  }

  private append(parent: Node, key: JsonPath[0], value: unknown): void {
    const bare = this.withoutComments();
    const last = parent.members.at(-1);
    const label = typeof key === 'string' ? `${JSON.stringify(key)}:` : '';
    const oneLine = last ? !bare.slice(parent.start, last.at).includes('\n') : /"/.test(bare) && !/\n\s*"/.test(bare);
    if (oneLine) {
      const at = last?.value.end ?? parent.start + 1;
      const space = /":\s/.test(bare) ? ' ' : '';
      this.splice(at, at, `${last ? `,${space}` : ''}${label && label + space}${JSON.stringify(value)}`);
      return;
    }
    const eol = /\r?\n/.exec(bare)?.[0] ?? '\n';
    const unit = /\n([ \t]+)"/.exec(bare)?.[1] ?? this.options.indent ?? '  ';
    const indentAt = (at: number) => /^[ \t]*/.exec(bare.slice(bare.lastIndexOf('\n', at) + 1))?.[0] ?? '';
    const indent = eol + (last ? indentAt(last.at) : indentAt(parent.start) + unit);
    const member = `${indent}${label && `${label} `}${JSON.stringify(value, null, unit).replaceAll('\n', indent)}`;
    // After any comment that follows the last member.
    const at = this.text.slice(0, parent.end - 1).trimEnd().length;
    if (last) {
      this.splice(at, at, member);
      this.splice(last.value.end, last.value.end, ',');
    } else {
      this.splice(at, parent.end - 1, member + eol + indentAt(parent.start));
    }
  }
}

/** The positions of all values in text that is known to be valid JSON. */
function parseTree(text: string): Node {
  const tokens = [...text.matchAll(TOKEN)].reverse();
  const read = (): Node => {
    const { 0: token, index: start } = tokens.pop() as RegExpExecArray;
    const members: Node['members'] = [];
    if (token !== '{' && token !== '[') return { start, end: start + token.length, members };
    for (;;) {
      const { 0: next, index: at } = tokens.at(-1) as RegExpExecArray;
      if (next === '}' || next === ']' || token === '{') tokens.pop();
      if (next === '}' || next === ']') return { start, end: at + 1, members };
      members.push({ key: token === '{' ? JSON.parse(next) : members.length, at, value: read() });
    }
  };
  return read();
}
