/** Computes each key's value once. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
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
