import { conditionsOf } from '../kubernetes/conditions.ts';
import type { KubeObject } from '../kubernetes/object.ts';
import type { Diagnoser } from './cause.ts';
import { currentEvents, eventCause, eventMessage, readsAsFailure, warningsOf } from './events.ts';

/** For any kind: the warnings that are no older than the last thing its status said, and that it does not repeat. */
export const diagnoseByWarnings: Diagnoser<KubeObject> = (object, { lookup }) => {
  const conditions = conditionsOf(object);
  // A controller records the Event just before it writes the status, and times are in whole seconds.
  const since = Math.max(0, ...conditions.map((condition) => condition.since)) - 2000;
  return currentEvents(warningsOf(object, lookup), since)
    .filter((event) => !conditions.some(({ message }) => message.includes(eventMessage(event))))
    .map((event) => eventCause(object, event, readsAsFailure(event)));
};
