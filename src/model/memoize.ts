/** Computes each key's value once. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return cached(new Map(), compute);
}

/** As `memoize`, but a value is dropped with its key. */
export function memoizeWeakly<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return cached(new WeakMap(), compute);
}

function cached<Key, Value>(
  values: { has(key: Key): boolean; get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  compute: (key: Key) => Value,
): (key: Key) => Value {
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}

/** Computes its value when first asked. */
export function lazy<Value>(compute: () => Value): () => Value {
  const once = memoize(compute);
  return () => once(undefined);
}
