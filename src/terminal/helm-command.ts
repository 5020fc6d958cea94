const takesNoValue =
  /=|^(-i|--install|--wait|--atomic|--debug|--create-namespace|--rollback-on-failure|--re(use|set)-values)$/;

/** The release of which a command makes a new revision whenever it succeeds, if it is such a command of Helm. */
export function upgradedRelease(program: string, args: string[]): string | undefined {
  const isFlagValue = (before = '') => before.startsWith('-') && !takesNoValue.test(before);
  const [verb = '', name] = args.filter((word, index) => !word.startsWith('-') && !isFlagValue(args[index - 1]));
  return /^helm\d?(\.exe)?$/i.test(program) && /^(install|upgrade|rollback)$/.test(verb) ? name : undefined;
}
