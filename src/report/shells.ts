export type Shell = 'posix' | 'pwsh' | 'powershell' | 'cmd';

interface Syntax {
  /** Makes one argument of a word, whatever it holds. */
  quoted: (word: string) => string;
  /** Runs each command if those before it have succeeded. */
  inTurn: (commands: string[]) => string;
  /** Runs commands that never end, side by side. */
  together: (commands: string[]) => string;
}

/** Leaves the name of a flag outside the quotes, where it is easier to read. */
const quoting = (plain: RegExp, quote: (text: string) => string) => (word: string) => {
  const flag = /^--[a-z-]+=/.exec(word)?.[0] ?? '';
  return plain.test(word) ? word : flag + quote(word.slice(flag.length));
};

const allButLast = (commands: string[], change: (command: string) => string) =>
  commands.map((command, index) => (index < commands.length - 1 ? change(command) : command));

/** A Windows program splits its own command line, and takes backslashes before a quote as escapes. */
const withBackslashesKept = (text: string) => text.replace(/\\+(?="|$)/g, '$&$&');

// Curly quotes end a string too.
const pwshQuoted = (word: string) =>
  /^[\w=:./\\-]+$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

// A job in the background would show nothing, so each gets a line, for a terminal of its own.
const onSeparateLines = (commands: string[]) => commands.join('\n');

export const syntaxes: Record<Shell, Syntax> = {
  posix: {
    quoted: quoting(/^[\w@%+=:,./-]+$/, (text) => `'${text.replaceAll("'", `'\\''`)}'`),
    inTurn: (commands) => commands.join(' && '),
    together: (commands) => commands.join(' & '),
  },
  pwsh: { quoted: pwshQuoted, inTurn: (commands) => commands.join(' && '), together: onSeparateLines },
  // The PowerShell that comes with Windows has no &&. It quotes an argument that has a space, but escapes nothing in it.
  powershell: {
    quoted: (word) => pwshQuoted((/[\s"]/.test(word) ? withBackslashesKept(word) : word).replaceAll('"', '\\"')),
    inTurn: (commands) => commands.reduceRight((later, command) => `${command}; if ($?) { ${later} }`),
    together: onSeparateLines,
  },
  // Quotes do not stop %NAME% from being replaced. A caret outside them does.
  cmd: {
    quoted: quoting(/^[\w@+=:,./\\-]+$/, (text) =>
      text
        .split('%')
        .map((part) => part && `"${withBackslashesKept(part).replaceAll('"', '""')}"`)
        .join('^%'),
    ),
    inTurn: (commands) => commands.join(' && '),
    together: (commands) => allButLast(commands, (command) => `start /b ${command}`).join(' & '),
  },
};

/** The kind of shell that a program is, given its path. */
export function shellOf(path: string): Shell {
  const name = path.split(/[\\/]/).at(-1)!;
  if (/^pwsh/i.test(name)) return 'pwsh';
  if (/^powershell/i.test(name)) return 'powershell';
  return /^cmd(\.exe)?$/i.test(name) ? 'cmd' : 'posix';
}
