/** Input past one of these is refused. docs/access-and-safety.md states them. */
export const limits = {
  inputBytes: 50 * 1024 * 1024,
  nesting: 100,
  /** How many values YAML aliases may add to a file. */
  aliasedValues: 1_000_000,
  expressionBytes: 4096,
  /** How long a CEL expression may take on one object. */
  expressionMs: 500,
  objects: 100_000,
};
