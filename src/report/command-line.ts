import type { Definition, TargetDefinition } from '../definition/schema.ts';
import { groupOf } from '../kubernetes/object.ts';
import { allOf } from '../kubernetes/selector.ts';
import type { Mode } from '../wait/snapshot.ts';
import { syntaxes, type Shell } from './shells.ts';

export { shellOf, type Shell } from './shells.ts';

type Keys = Omit<Definition, 'targets'> & { kubeconfig?: string };

/** The targets that one command can take, and the keys that they share. */
interface Command {
  words: string[][];
  keys: Keys;
}

const commandNames = { wait: 'wait', query: 'status', monitor: 'watch' };

/** A target as the command line names it, and its own keys. */
export function splitTarget(target: TargetDefinition): { words: string[]; own: Keys } {
  if (typeof target === 'string') return { words: [target], own: {} };
  if ('manifest' in target) {
    const { manifest, ...own } = target;
    return { words: ['-f', manifest], own };
  }
  if ('kustomize' in target) {
    const { kustomize, ...own } = target;
    return { words: ['-k', kustomize], own };
  }
  if ('helmRelease' in target) {
    const { helmRelease, ...own } = target;
    return { words: ['--helm-release', helmRelease], own };
  }
  const { kind, apiVersion = '', name, ...own } = target;
  const group = groupOf(apiVersion);
  const qualified = group && !kind.includes('.') ? `${kind}.${group}` : kind;
  return { words: [name === undefined ? qualified : `${qualified}/${name}`], own };
}

function flagsOf({ match, ...keys }: Keys): string[] {
  return Object.entries({ ...keys, noMatch: match === false }).flatMap(([key, values]) => {
    const flag = `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const given = [values].flat().filter((value) => value !== undefined && value !== false);
    return given.map((value) => (value === true ? flag : `${flag}=${String(value)}`));
  });
}

const isBareKind = ([word, value]: string[]) => value === undefined && !word!.includes('/');

/** Flags hold for a whole command, so targets whose keys differ need a command each. So does a second whole kind. */
function commandsFor(targets: TargetDefinition[], shared: Keys): Command[] {
  const commands: Command[] = [];
  for (const { words, own } of targets.map(splitTarget)) {
    const keys = {
      ...shared,
      ...own,
      ...(own.namespace && { allNamespaces: false }),
      selector: allOf(own.selector, shared.selector),
      fieldSelector: allOf(own.fieldSelector, shared.fieldSelector),
    };
    const fits = (command: Command) =>
      String(flagsOf(command.keys).sort()) === String(flagsOf(keys).sort()) &&
      !(isBareKind(words) && command.words.some(isBareKind));
    const command = commands.find(fits);
    if (command) command.words.push(words);
    else commands.push({ words: [words], keys });
  }
  return commands.length > 0 ? commands : [{ words: [], keys: shared }];
}

/** The line for a shell that does what a definition does. */
export function commandLine(
  definition: Definition,
  mode: Exclude<Mode, 'inspect'>,
  kubeconfig?: string,
  shell: Shell = 'posix',
): string {
  const { quoted, inTurn, together } = syntaxes[shell];
  const { targets = [], timeout, ...rest } = definition;
  const lines = commandsFor(targets, { ...rest, timeout: mode === 'wait' ? timeout : undefined, kubeconfig }).map(
    ({ words, keys }) =>
      ['kubeready', commandNames[mode], ...[...words.flat(), ...flagsOf(keys)].map(quoted)].join(' '),
  );
  return mode === 'monitor' ? together(lines) : inTurn(lines);
}
