// Grouping and pairing by keys. A value may have several keys, and one that is empty matches nothing.

type Key = string | object | false | undefined;
type KeysOf<T> = (value: T) => Key | Key[];

/** One way to be the same: a key in common. The second list may have keys of its own. */
export type Rule<T> = [first: KeysOf<T>, second?: KeysOf<T>];

/** Each key with the values that have it. */
export function groupBy<T>(values: T[], keysOf: KeysOf<T>): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    for (const key of [keysOf(value)].flat()) if (key && !groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

/** The groups of two or more values that keys link, directly or by way of others. Each is in the order of the list. */
export function findLinked<T>(values: T[], keysOf: KeysOf<T>): T[][] {
  const groupOf = new Map<T, T[]>();
  for (const sharing of groupBy(values, keysOf).values()) {
    if (sharing.length === 1) continue;
    const parts = new Set(sharing.map((value) => groupOf.get(value) ?? [value]));
    const group = [...parts].flat();
    for (const value of group) groupOf.set(value, group);
  }
  return [...groupBy(values, (value) => [groupOf.get(value)]).values()].filter((group) => group.length > 1);
}

/** Pairs each of `first` with at most one of `second`, in order. A later rule sees only what is still unpaired. */
export function pairByRules<T>(first: T[], second: T[], rules: Rule<T>[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const free = new Set(second);
  for (const [keysOfFirst, keysOfSecond = keysOfFirst] of rules) {
    const waiting = groupBy([...free].reverse(), keysOfSecond);
    for (const value of first) {
      for (const key of pairs.has(value) ? [] : [keysOfFirst(value)].flat()) {
        const queue = waiting.get(key) ?? [];
        while (queue.length > 0 && !pairs.has(value)) {
          const partner = queue.pop() as T;
          if (free.delete(partner)) pairs.set(value, partner);
        }
      }
    }
  }
  return pairs;
}
