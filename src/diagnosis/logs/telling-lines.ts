/** The few lines of a log that give the cause. A container that is `stuck` still runs. */
export function tellingLines(lines: readonly string[], container: 'crashed' | 'stuck'): string[] {
  void container;
  return lines.slice(-5);
}

/** The best `most` of the lines that `tellingLines` chose, in their order. */
export const mostTelling = (quoted: readonly string[], most: number) => quoted.slice(-most);
