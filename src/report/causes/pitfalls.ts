import type { Pitfall } from '../../diagnosis/facts.ts';
import type { Words } from './words.ts';

export function pitfallWords(pitfall: Pitfall): Omit<Words, 'reason'> {
  switch (pitfall.is) {
    case 'shellVariable':
      return {
        title: `Variable not expanded: ${pitfall.name}`,
        message: `only a shell expands $${pitfall.name}`,
        hint: `In command, args and env, write $(${pitfall.name}).`,
      };
    case 'unsetVariable':
      return {
        title: `Variable not expanded: ${pitfall.name}`,
        message: `$(${pitfall.name}) stays as it is written`,
        hint: `Set ${pitfall.name} in env, above where it is used.`,
      };
    case 'serviceLink':
      return {
        title: `Set by a Service: ${pitfall.name}`,
        message: `Kubernetes sets ${pitfall.name} to that address, after service/${pitfall.service}`,
        hint: 'Set the variable yourself, or enableServiceLinks: false.',
      };
    case 'notExecutable':
      return {
        title: `Not executable: ${pitfall.configMap}`,
        message: `the files of ConfigMap "${pitfall.configMap}" are not executable`,
        hint: 'Give its volume defaultMode: 0755.',
      };
    case 'windowsLineEnds':
      return {
        title: `Windows line ends: ${pitfall.key}`,
        message: `"${pitfall.key}" of ConfigMap "${pitfall.configMap}" has Windows line ends`,
        hint: 'Save it with LF.',
      };
    case 'hiddenByMount':
      return {
        title: `Hidden by a mount: ${pitfall.mountPath}`,
        message: `ConfigMap "${pitfall.configMap}" has no such file, and hides what the image has in ${pitfall.mountPath}`,
        hint: 'To add single files to a folder, mount them with subPath.',
      };
    case 'orderedStart':
      return {
        title: `Waits for ${pitfall.member}`,
        message: `it names pod/${pitfall.member}, which is not made until the Pods before it are ready`,
        hint: 'If the members need each other to start, use podManagementPolicy: Parallel.',
      };
  }
}
