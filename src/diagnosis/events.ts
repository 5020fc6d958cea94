import type { Event } from '../kubernetes/api.ts';
import { text, time } from '../kubernetes/fields.ts';
import { remark, type Cause } from './cause.ts';

export const lastSeen = (event: Event) =>
  Math.max(time(event.lastTimestamp), time(event.eventTime), time(event.series?.lastObservedTime)) ||
  time(event.firstTimestamp) ||
  time(event.metadata.creationTimestamp);

export const eventMessage = ({ message }: Event) => text(message).replace(/^\(combined from similar events\): /, '');

/** What the container runtime says, less the layers that it passed through. */
export const withoutWrapping = (message: string) =>
  message
    .replace(
      /rpc error: code = \w+ desc = |failed to (pull and unpack image|resolve (reference|image))( "[^"]*")?: /g,
      '',
    )
    .replace(/^.*unable to start container process: |: unknown$| \(pod: ".*", container: .*\)$/gs, '');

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

export function eventCause(event: Event, blocking: boolean): Cause {
  const reason = text(event.reason) || 'Warning';
  return remark(reason, `${reason}: ${eventMessage(event)}`, { blocking });
}

/** Whether a warning from a controller that we do not know reads like something that it could not do. */
export const readsAsFailure = ({ reason }: Event) =>
  /fail|err|denied|forbidden|invalid|unable|notfound/i.test(text(reason));
