import type { TemplateChange, WorkloadFact } from '../../diagnosis/facts.ts';
import { refOf } from '../../kubernetes/object.ts';
import { firstFew, shortened } from '../../text/words.ts';
import { didYouMean, type FactWords } from './diagnosed.ts';

const mostChanges = 4;
const longestValue = 48;

/** Two long values, from the word in which they first differ. */
function contrasted(from: string, to: string): string {
  let same = 0;
  while (same < from.length && from[same] === to[same]) same++;
  const start = Math.max(from.length, to.length) > longestValue ? from.slice(0, same).search(/[^\s/]{0,30}$/) : 0;
  return [from, to]
    .map((value) => `${start > 0 ? '…' : ''}${shortened(value.slice(start), longestValue)}` || '""')
    .join(' > ');
}

function changeWords({ container, configMap, field, how, from, to }: TemplateChange): string {
  const holder = configMap ? `ConfigMap "${configMap}"` : container && `"${container}"`;
  const what = holder ? `${field} of ${holder}` : field;
  if (how === 'renamed') return `${what} renamed to ${to}`;
  if (how === 'changed') return from === to ? `${what} changed` : `${what} ${contrasted(from ?? '', to ?? '')}`;
  const value = to ?? from;
  return `${what} ${how}${value ? ` (${shortened(value, longestValue)})` : ''}`;
}

export const workloadWords: FactWords<WorkloadFact> = {
  FailedCreate: ({ quote }) => ({
    title: `Pods refused: ${quote}`,
    message: `cannot create Pods: ${quote}`,
    hint: /(usage|ratio) per (Container|Pod)/.test(quote) ? "The namespace's LimitRange sets that bound." : undefined,
  }),
  MinReadySeconds: ({ seconds }) => ({
    title: `Must stay ready for ${seconds}s`,
    message: `each Pod must stay ready for ${seconds}s (minReadySeconds)`,
  }),
  TemplateChanged({ revision, changes }) {
    const each = changes.slice(0, mostChanges).map(changeWords);
    const more = changes.length > mostChanges ? [`${changes.length - mostChanges} more`] : [];
    return { title: `Changed: ${each[0]}`, message: `since revision ${revision}: ${[...each, ...more].join('; ')}` };
  },
  ConfigChanged: ({ kind, name }) => ({
    title: `${kind} changed: ${name}`,
    message: `${kind} "${name}" changed after the Pods that read it started`,
  }),
  ProbablyHeldUp({ service }, { subject }) {
    const name =
      refOf(service.kind, service.name) + (service.namespace === subject.namespace ? '' : ` -n ${service.namespace}`);
    return {
      title: `Probably held up by ${service.name}`,
      message: `probably held up by ${name}, which is not serving`,
    };
  },
  UnknownHost: ({ host, meant }) => ({
    title: `Service not found: ${host}`,
    message: `it uses the host "${host}", and no Service has that name`,
    hint: didYouMean(meant),
  }),
  UnknownServicePort: ({ service, port, present }) => ({
    title: `Service port not found: ${service}:${port}`,
    message: `it uses ${service}:${port}, and ${refOf('Service', service)} has no such port`,
    hint: `It has ${firstFew(present, 6)}.`,
  }),
};
