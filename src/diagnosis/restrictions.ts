// Where a container's log tells of an error that a line of its spec brings about.
import type { PodSpec } from '../kubernetes/api.ts';
import type { FieldPath } from '../kubernetes/field-path.ts';
import { text } from '../kubernetes/fields.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { quoteOf, remark, type Cause } from './cause.ts';
import type { FactOf } from './facts.ts';
import { whichContainer } from './image-pull.ts';
import { podSpecOf } from './references.ts';
import { declaredContainers } from './spec-mistakes.ts';

type Restriction = Pick<FactOf<'Restricted'>, 'by' | 'value'> & { path?: FieldPath };

function restrictionBehind(cause: Cause, container: PodContainer, spec: PodSpec | undefined): Restriction | undefined {
  const log = [...(cause.logs ?? []), quoteOf(cause)].join('\n');
  const own = container.spec.securityContext;
  const context = [...containerPath(container), 'securityContext'];
  if (own?.readOnlyRootFilesystem && /read-only file ?system|\bEROFS\b/i.test(log)) {
    return { by: 'readOnlyRoot', value: 'true', path: [...context, 'readOnlyRootFilesystem'] };
  }
  const user = text(own?.runAsUser ?? spec?.securityContext?.runAsUser);
  // A database's refusal reads "permission denied for table", and has nothing to do with files.
  if (user && user !== '0' && /permission denied(?! (for|to)\b)|\bEACCES\b|operation not permitted/i.test(log)) {
    return { by: 'user', value: user, path: [...(own?.runAsUser ? context : ['securityContext']), 'runAsUser'] };
  }
  const { fact } = cause;
  const isProbed = fact.type === 'ProbeNotPassed' || fact.type === 'KilledByProbe';
  const port = isProbed && fact.quote.includes('refused') && fact.action?.by !== 'exec' && fact.action?.port;
  const addresses = [
    ...log.matchAll(
      /\b(?:listen\w*|running|serving|start(?:ed|ing)|bound|bind(?:ing)?|local)\b.{0,60}?(\b127\.0\.0\.1|\blocalhost|\[::1\]):(\d+)/gi,
    ),
  ];
  // Some servers print each of their addresses.
  if (/\b0\.0\.0\.0\b|\[::\]/.test(log)) return undefined;
  const loopback = addresses.find((match) => port && (match[2] === port || !/^\d+$/.test(port)));
  return loopback && { by: 'loopback', value: `${loopback[1]}:${loopback[2]}` };
}

export function restrictions(holder: KubeObject, causes: Cause[]): Cause[] {
  const spec = podSpecOf(holder);
  return causes.flatMap((cause) => {
    const container = declaredContainers({ spec }).find(({ name }) => name === cause.container?.name);
    const restriction = container && restrictionBehind(cause, container, spec);
    if (!restriction) return [];
    const { path, by, value } = restriction;
    const fields = path && [specField(holder, path, value)];
    return remark(authorOf(holder), { type: 'Restricted', ...whichContainer(container), by, value }, { fields });
  });
}
