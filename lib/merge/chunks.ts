// A chunk is the lines that are merged as one thing. A file is cut into chunks, and so is a task:
//
//   Current project: app       currentProject          - P1-A1: Paint the       title
//   ## P1: app                 projectHeading            north wall
//   <!-- next: P1-A2 -->       counter                   - Status: TODO         field
//   ### Outside                heading                   - Note: …              field
//   Mind the roses.            text                      - [ ] buy a brush      text
//   - P1-A1: Paint …           task, with its text     Ask Sam first.           text
//   [wiki]: https://…          fileLine
//
// Headings, text and file lines are called prose, and have no key. Every other chunk has a key, which is the same for
// the same thing in all three versions.

import { isBlank, joinLines, type Line } from '../tasks/lines';
import { infoAt, isHidden } from '../tasks/read/markdown';
import type { Field, Project, Source, Task } from '../tasks/read/model';
import { isFileLine } from '../tasks/read/syntax';
import type { Versions } from './versions';

export type Role =
  | { kind: 'title'; key: 'title' }
  | { kind: 'field'; key: Field }
  | { kind: 'task'; key: string; task: Versions<Task>; project: Versions<Project> }
  /** `opensSection` is false if their heading only names a checklist that we have too, but without a heading. */
  | { kind: 'projectHeading'; key: string; project: Versions<Project>; opensSection: boolean }
  /** The counter of projects belongs to no project. */
  | { kind: 'counter'; key: string; project: Versions<Project> | undefined }
  | { kind: 'currentProject'; key: 'currentProject' }
  | { kind: 'heading'; key?: undefined; isBreak: boolean }
  /** One line. A hidden one is part of a fence or comment, which must not be interleaved with another. */
  | { kind: 'text' | 'fileLine'; key?: undefined; isHidden: boolean };

/** What starts at a line, and the lines that it takes up. */
export interface Part {
  role: Role;
  lines: Line[];
}

export type Chunk = Role & {
  /** The blank lines above it. */
  gap: Line[];
  lines: Line[];
  /** The project under whose heading it is. */
  under: Versions<Project> | undefined;
  /** The nearest heading above it, in its own version. A heading has none. */
  heading: Chunk | undefined;
};

/** `parts` has the lines with a known role, by position. Every other line that is not blank is a chunk of its own. */
export function cutIntoChunks({ lines, infos }: Source, parts: Map<number, Part>): Chunk[] {
  const chunks: Chunk[] = [];
  let under: Chunk['under'];
  let heading: Chunk | undefined;
  for (let at = 0, gapStart = 0; at < lines.length; at++) {
    if (isBlank(lines[at])) continue;
    const info = infoAt(infos, at);
    const { role, lines: own } = parts.get(at) ?? {
      role: { kind: isFileLine(info) ? 'fileLine' : 'text', isHidden: isHidden(info) },
      lines: lines.slice(at, at + 1),
    };
    if (role.kind === 'projectHeading') under = role.project;
    if (isHeading(role)) heading = undefined;
    const chunk = { ...role, gap: lines.slice(gapStart, at), lines: own, under, heading };
    if (isHeading(role)) heading = chunk;
    chunks.push(chunk);
    gapStart = at + own.length;
    at = gapStart - 1;
  }
  return chunks;
}

export function joinChunks(chunks: Chunk[]): Line[] {
  return chunks.flatMap(({ gap, lines }) => [...gap, ...lines]);
}

export function chunkText({ lines }: Chunk): string {
  return joinLines(lines);
}

export function isHeading({ kind }: Role): boolean {
  return kind === 'projectHeading' || kind === 'heading';
}

export function opensSection(chunk: Chunk): boolean {
  return chunk.kind === 'projectHeading' && chunk.opensSection;
}
