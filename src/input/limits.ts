/** Input past one of these is refused. docs/limits.md states them. */
export const limits = {
  inputBytes: 50 * 1024 * 1024,
  /** A JSON file for `inspect`. The longest string that Node can hold is 512 MB. */
  jsonDumpBytes: 500 * 1024 * 1024,
  nesting: 100,
  /** How many values YAML aliases may add to a file. */
  aliasedValues: 1_000_000,
  expressionBytes: 4096,
  /** How long a CEL expression may take on one object. */
  expressionMs: 500,
  objects: 100_000,
  /** A search for a chart or an overlay ends here, and is not refused. */
  searchedFolders: 5000,
  /** So does one for the values file that a release was given. */
  searchedValuesFiles: 500,
};
