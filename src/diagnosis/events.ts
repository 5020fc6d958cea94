import type { Event } from '../kubernetes/api.ts';
import { latest, text, time } from '../kubernetes/fields.ts';
import type { Lookup } from '../kubernetes/lookup.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import { ifFound } from '../kubernetes/read.ts';
import { authorOf } from './author.ts';
import { causeOf, type Cause } from './cause.ts';

// An Event that was read tells something. That none was read tells nothing, so these need not say why there is none.
export const warningsOf = (object: KubeObject, lookup: Lookup) => ifFound(lookup.warnings(object)) ?? [];
export const eventsOf = (object: KubeObject, lookup: Lookup) => ifFound(lookup.events(object)) ?? [];

export const lastSeen = (event: Event) =>
  Math.max(time(event.lastTimestamp), time(event.eventTime), time(event.series?.lastObservedTime)) ||
  time(event.firstTimestamp) ||
  time(event.metadata.creationTimestamp);

export const eventMessage = ({ message }: Event) => text(message).replace(/^\(combined from similar events\): /, '');

/** The newest of the Events about a container whose message matches, of those seen at or after `since`. */
export function newestAbout(container: string, events: Event[], pattern: RegExp, since = 0): Event | undefined {
  const isAbout = ({ involvedObject }: Event) =>
    (/\{(.*)\}/.exec(text(involvedObject?.fieldPath))?.[1] ?? container) === container;
  return latest(
    events.filter((event) => isAbout(event) && lastSeen(event) >= since && pattern.test(eventMessage(event))),
    lastSeen,
  );
}

/** The layers of containerd, CRI-O, runc and crun, each of which says only that the next one failed. */
const wrappers = new RegExp(
  [
    /rpc error: code = \w+ desc = /,
    /failed to (pull and unpack image|resolve (reference|image))( "[^"]*")?: /,
    /(unable to pull image or OCI artifact|pull image err|initializing source \S+|reading manifest \S+ in \S+): /,
    /; artifact err: .*$/,
    /failed to (create|start) (containerd|shim) (task|container)( "\w+")?: /,
    /failed to (generate (container "\w+" )?spec( opts)?|apply OCI options): /,
    /(container create|OCI runtime (create|start|exec)|runc (create|run)|exec) failed: /,
    /time="[^"]*" level=\w+ msg=/,
    /(unable to start container process|error during container init): /,
    /failed to (setup network for sandbox "\w+"|create pod network sandbox \S+): /,
    /plugin type="[^"]*"( name="[^"]*")? failed \(add\): (\[\S+\]: )?|error adding container to network "[^"]*": /,
    /error adding pod \S+ to CNI network "[^"]*": /,
    /failed to exec in container: (failed to start exec "\w+": )?/,
    /"\/var\/lib\/kubelet\/pods\/[^"]*" to rootfs |mount \/var\/lib\/kubelet\/pods\/\S+ \(via [^)]*\), flags: \w+: /,
    /(containerd|cri-o|docker):\/\/[0-9a-f]{12,}/,
    /: unknown$| \(pod: "[^"]*", container: [^)]*\)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gs',
);

/** What the container runtime says, less the layers that it passed through and the ids of its containers. */
export const withoutWrapping = (message: string) =>
  message
    .trim()
    .replace(wrappers, '')
    .replace(/ "?(?<!sha256:)\b[0-9a-f]{64}\b"?/g, '')
    .replace(/^"(.*)"$/s, (whole, inner: string) => (/(?<!\\)"/.test(inner) ? whole : inner.replaceAll('\\"', '"')));

/** The newest Event on each subject, of those seen at or after `since`. A later one outdates the others. */
export function currentEvents(events: readonly Event[], since: number): Event[] {
  const newest = new Map<string, Event>();
  for (const event of events) {
    const volume = /volume "[^"]*"/.exec(text(event.message))?.[0] ?? '';
    const subject = `${text(event.reason)} ${volume}`;
    const other = newest.get(subject);
    if (lastSeen(event) >= Math.max(since, other ? lastSeen(other) : 0)) newest.set(subject, event);
  }
  return [...newest.values()];
}

export function eventCause(object: KubeObject, event: Event, blocking: boolean, quote = eventMessage(event)): Cause {
  const reason = text(event.reason) || 'Warning';
  return causeOf(authorOf(object), { type: 'Event', reason, quote: withoutWrapping(quote) }, blocking);
}

/** Whether a warning from a controller that we do not know reads like something that it could not do. */
export const readsAsFailure = ({ reason }: Event) =>
  /fail|err|denied|forbidden|invalid|unable|notfound/i.test(text(reason));
