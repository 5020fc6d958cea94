import { mkdirSync, writeFileSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryFolder } from '../sandbox/processes.mjs';

/** A new folder that holds these files, by their paths. */
export function folderWith(files) {
  const folder = temporaryFolder('files');
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

/** A text in each form in which editors and shells save it. */
export const savedForms = {
  'UTF-8 with a byte-order mark': (text) => `\ufeff${text}`,
  'Windows line ends': (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16, as PowerShell writes it': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

/** A location as `file:line text`, with the text that it covers. */
export function shownAt({ path, file, line, column, endColumn }) {
  const text = readFileSync(path, 'utf8').split(/\r?\n/)[line - 1];
  return `${file}:${line} ${text.slice(column - 1, endColumn - 1)}`;
}
