// The text with which a new active.md and a new INTENT.md begin.

export const ACTIVE_TEMPLATE = `# Tasks

To add a task, type \`- [ ] its title\` under a project. To finish one, set its status to done.
To reorder, move whole blocks. To answer a question, type at the end of its line.
`;

export const INTENT_TEMPLATE = `# Intent

## Goal

What this work is for, and how we will know that it is done.

## Evidence

What was asked for or found that supports this reading of the goal.

## Confidence

How sure we are, and what would change our mind.

## Progress

What is done, and what is not.
`;

/** The source of a pattern for any of a template's sentences. A formatter may have wrapped them anew. */
export function sentencePatternOf(template: string): string {
  const sentences = template.match(/[A-Z][^.\n]*\./g) ?? [];
  const patterns = sentences.map((sentence) => sentence.replace(/[.[\]]/g, '\\$&').replaceAll(' ', '\\s+'));
  return `(?:${patterns.join('|')})`;
}
