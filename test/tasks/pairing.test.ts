import { expect, test } from 'vitest';
import { findLinked, groupBy, pairByRules } from '../../lib/tasks/pairing';

const letters = (word) => [...word];
const initial = (word) => word[0];

test('groupBy files a value under each of its keys, and under no empty one', () => {
  expect(Object.fromEntries(groupBy(['ab', 'bc'], letters))).toEqual({ a: ['ab'], b: ['ab', 'bc'], c: ['bc'] });
  expect(groupBy(['', false, undefined], (key) => key).size).toBe(0);
});

test('findLinked joins values through others, keeps their order, and leaves single ones out', () => {
  expect(findLinked(['ab', 'xy', 'cd', 'q', 'de', 'yz', 'bc'], letters)).toEqual([
    ['ab', 'cd', 'de', 'bc'],
    ['xy', 'yz'],
  ]);
});

test('pairByRules pairs in order, and each value once', () => {
  expect([...pairByRules(['a1', 'a2', 'a3'], ['a4', 'b5', 'a6'], [[initial]])]).toEqual([
    ['a1', 'a4'],
    ['a2', 'a6'],
  ]);
  expect([...pairByRules(['a', 'b'], ['ab'], [[letters]])]).toEqual([['a', 'ab']]);
});

test('pairByRules gives a later rule only what is still unpaired', () => {
  const pairs = pairByRules(['a1', 'a2'], ['a2', 'a3'], [[(word) => word], [initial]]);
  expect(Object.fromEntries(pairs)).toEqual({ a1: 'a3', a2: 'a2' });
});

test('a rule may read the keys of the second list in its own way', () => {
  expect([...pairByRules(['ab'], ['ax', 'xa'], [[initial, (word) => word[1]]])]).toEqual([['ab', 'xa']]);
});
