import type { OtherFinding, WorkloadFinding } from '../../readiness/finding.ts';
import { duration, plural } from '../../text/words.ts';
import type { Wordings } from './findings.ts';

export const builtInWords: Wordings<WorkloadFinding | OtherFinding> = {
  Settling: ({ container, ms }) => ({
    title: `Just started: ${container}`,
    message: `container "${container}" has just started, and must first run for ${duration(ms)}`,
  }),
  CountsSettling: ({ ms }) => ({
    reason: 'Settling',
    title: 'Just became available',
    message: `its Pods cannot be read, so its own counts must first hold for ${duration(ms)}`,
  }),
  AwaitingLiveness: ({ container }) => ({
    reason: 'Settling',
    title: `First liveness probe is due: ${container}`,
    message: `container "${container}" has yet to pass its first liveness probe`,
  }),
  LivenessFailing: ({ container, path, quote }) => ({
    reason: 'Unhealthy',
    title: `Liveness probe fails${quote && `: ${quote}`}`,
    message: `container "${container}" fails its liveness probe${path ? ` (GET ${path})` : ''}${quote && `: ${quote}`}`,
  }),
  ImageChanged: ({ container, running, wanted }) => ({
    title: `Still on its old image: ${running}`,
    message: `container "${container}" still runs "${running}", and is being stopped to run "${wanted}"`,
  }),
  ReplicaTerminating: ({ count }) => ({
    title: `${plural(count, 'Pod')} terminating`,
    message: `${plural(count, 'Pod')} that it counts as available ${count === 1 ? 'is' : 'are'} terminating, and not replaced yet`,
  }),
  DeploymentPaused: ({ name }) => ({
    title: 'Rollout paused',
    message: 'the rollout is paused',
    hint: `Applying again will not resume it: kubectl rollout resume deployment/${name}`,
  }),
  NoNodeLeft: () => ({
    title: 'No node matches any more',
    message: 'its template changed during the wait, and no node matches its selector and tolerations any more',
  }),
  Suspended: () => ({ title: 'Suspended', message: 'the Job is suspended' }),
  BelowMinimum: ({ target, ready, minimum }) => ({
    title: `Below its minimum: ${ready} of ${minimum}`,
    message: `${target.kind} "${target.name}" has ${ready} ready, and the minimum is ${minimum}`,
  }),
  InsufficientPods: ({ desired, healthy, selectsNone }) => ({
    title: `Too few healthy Pods: ${healthy} of ${desired}`,
    message: `it needs ${desired} healthy Pods and ${selectsNone ? 'its selector matches none' : `has ${healthy}`}`,
  }),
  NoReadyAddress: ({ endpoints }) => ({
    title: 'No ready endpoint',
    message: `none of its ${plural(endpoints, 'endpoint')} is ready`,
  }),
  CertificateNotIssued: ({ secret, issuer }) => ({
    title: `Certificate not issued yet: ${secret}`,
    message: `TLS Secret "${secret}" has not been made yet by ${issuer ? `issuer "${issuer}"` : 'its issuer'}`,
  }),
  ClaimLost: ({ volume }) => ({ title: `Volume gone: ${volume}`, message: `its volume "${volume}" is gone` }),
  WaitForFirstConsumer: () => ({
    title: 'No Pod uses it yet',
    message: 'waiting for its first consumer, and no Pod uses it',
  }),
  VolumePhase: ({ phase, reason, quote }) => ({
    reason: reason || phase,
    title: `${phase}${quote && `: ${quote}`}`,
    message: quote || `the volume is ${phase}`,
    hint: phase === 'Released' ? 'Its claim is gone, and it has not been reclaimed.' : undefined,
  }),
  NotApproved: () => ({ title: 'Not approved', message: 'it has not been approved' }),
  NotIssued: ({ signer }) => ({
    title: `Not issued by ${signer}`,
    message: `signer "${signer}" has not issued the certificate`,
  }),
  TokenMissing: ({ account }) => ({
    title: 'No token yet',
    message: `the token of ServiceAccount "${account}" has not been filled in`,
  }),
};
