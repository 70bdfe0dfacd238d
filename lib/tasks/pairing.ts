// Grouping and pairing by keys. A value may have several keys. A key that is false, undefined or '' matches nothing.

type Key = string | object | false | undefined;
type KeysOf<T> = (value: T) => Key | Key[];

/** Two values match if they have a key in common. `second` gives the keys in the second list, if those differ. */
export type Rule<T> = [first: KeysOf<T>, second?: KeysOf<T>];

/** Each key with the values that have it. */
export function groupBy<T>(values: T[], keysOf: KeysOf<T>): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    for (const key of [keysOf(value)].flat()) {
      if (!key) continue;
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push(value);
    }
  }
  return groups;
}

/** Removes one value for each of the others that has its key. So a value that is repeated more often stays. */
export function subtract<T>(values: T[], others: T[], keyOf: (value: T) => string): T[] {
  const unused = groupBy(others, keyOf);
  return values.filter((value) => !unused.get(keyOf(value))?.pop());
}

/** The groups of two or more values that share keys, directly or through others. Each is in the order of the list. */
export function findLinked<T>(values: T[], keysOf: KeysOf<T>): T[][] {
  const groupOf = new Map<T, T[]>();
  for (const sharing of groupBy(values, keysOf).values()) {
    if (sharing.length === 1) continue;
    const groupsToJoin = new Set(sharing.map((value) => groupOf.get(value) ?? [value]));
    const joined = [...groupsToJoin].flat();
    for (const value of joined) groupOf.set(value, joined);
  }
  // Grouping once more, with each group as a key, restores the order.
  const inOrder = groupBy(values, (value) => [groupOf.get(value)]);
  return [...inOrder.values()].filter((group) => group.length > 1);
}

/** Pairs each of `first` with at most one of `second`, in order. A later rule sees only what is still unpaired. */
export function pairByRules<T>(first: T[], second: T[], rules: Rule<T>[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const unpaired = new Set(second);
  for (const [keysOfFirst, keysOfSecond = keysOfFirst] of rules) {
    // Reversed, so that `pop` gives the earliest.
    const candidates = groupBy([...unpaired].reverse(), keysOfSecond);
    const takePartner = (value: T): T | undefined => {
      for (const key of [keysOfFirst(value)].flat()) {
        const stack = candidates.get(key) ?? [];
        // A candidate with several keys may have been taken under another.
        while (stack.length > 0 && !unpaired.has(stack.at(-1) as T)) stack.pop();
        if (stack.length > 0) return stack.pop();
      }
      return undefined;
    };
    for (const value of first.filter((one) => !pairs.has(one))) {
      const partner = takePartner(value);
      if (partner === undefined) continue;
      pairs.set(value, partner);
      unpaired.delete(partner);
    }
  }
  return pairs;
}
