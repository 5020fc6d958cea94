import type { StatusFinding } from '../../readiness/finding.ts';
import { conditionText } from '../../readiness/verdict.ts';
import type { Wordings } from './findings.ts';

const silences = {
  controller: 'its controller has not reported a status',
  parent: 'has not reported on this route; it may not exist',
  rollout: 'no rollout has started',
  router: 'no router has admitted it',
  installation: 'nothing is installed yet',
};

export const statusWords: Wordings<StatusFinding> = {
  Condition: ({ condition, status, reason, quote }) => ({
    reason: reason || condition,
    title: `${reason || `${condition}=${status}`}${quote && `: ${quote}`}`,
    message: conditionText({ type: condition, status, reason, message: quote }),
  }),
  ConditionMissing: ({ conditions, reported = [] }) => ({
    title: `No ${conditions.join(' or ')} condition yet`,
    message: `no ${conditions.join(' or ')} condition has been reported${reported.length > 0 ? `; it has ${reported.join(', ')}` : ''}`,
  }),
  GenerationNotObserved({ generation, observed, ofWorkload }) {
    const status = observed ? `the status describes generation ${observed}` : 'there is no status yet';
    return {
      title: 'Change not seen by its controller yet',
      message: `its controller has not seen generation ${generation}${ofWorkload ? ' of the workload' : `: ${status}`}`,
    };
  },
  StatusField: ({ field, value, reason, quote }) => ({
    reason: [reason, value].find((word) => /^[A-Z]\w*$/.test(word)) ?? 'NotReady',
    title: `${value}: ${quote || reason || field}`,
    message: `${field} is ${value}${reason && ` (${reason})`}${quote && `: ${quote}`}`,
  }),
  StatusError: ({ field, quote }) => ({ reason: 'Error', title: `Error: ${quote}`, message: `${field}: ${quote}` }),
  NoStatus: ({ awaited }) => ({ title: 'No status yet', message: silences[awaited] }),
  UnrecognisedStatus: ({ quote, suggestedGoal }) => ({
    title: 'No known sign of readiness',
    message: `its status holds ${quote}`,
    hint: `Say what ready means, for example --for ${suggestedGoal}`,
  }),
  Paused({ by, name }) {
    const pauser = { field: name, annotation: `the annotation ${name}`, controller: 'its controller' }[by];
    return { title: `Paused by ${pauser}`, message: `paused by ${pauser}` };
  },
  ReplicasNotReady: ({ have, desired, what }) => ({ message: `${have} of ${desired} are ${what}` }),
  OldReplicas: ({ count }) => ({ message: `${count} more than desired` }),
};
