import type { Action, ContainerFact, FactOf } from '../../diagnosis/facts.ts';
import { listed } from '../../text/words.ts';
import { didYouMean, saying, sentences, type FactWords } from './diagnosed.ts';
import { pitfallWords } from './pitfalls.ts';

const nouns = { app: 'container', init: 'init container', sidecar: 'sidecar' };

const who = ({ role, container }: ContainerFact) => `${nouns[role]} "${container}"`;

const again = ({ restarts }: { restarts: number }) =>
  restarts ? `, restarted ${restarts === 1 ? 'once' : `${restarts} times`}` : '';

function doing(action: Action | undefined): string {
  if (!action) return '';
  if (action.by === 'http') return ` (GET ${action.path} on ${action.isTls ? 'HTTPS ' : ''}port ${action.port})`;
  if (action.by === 'exec') return action.command && ` (${action.command})`;
  return ` (${action.by === 'grpc' ? 'gRPC' : 'TCP'} port ${action.port})`;
}

type Probing = FactOf<'ProbeNotPassed' | 'KilledByProbe'>;

const itsProbe = ({ probe, action, quote }: Probing) => `its ${probe} probe${doing(action)}${saying(quote)}`;

function probeHint({ declaredPorts, timeoutSeconds }: Probing): string | undefined {
  if (declaredPorts) return `No container declares that port; this one declares ${listed(declaredPorts)}.`;
  return timeoutSeconds ? `Its timeoutSeconds is ${timeoutSeconds}.` : undefined;
}

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** The registry and the folders of an image rarely tell it from another. */
const shortImage = (image: string) => image.slice(image.lastIndexOf('/') + 1);

const isDenial = (quote: string) => /denied|unauthorized|forbidden|authenticat|authoriz|no basic auth/i.test(quote);

function pullHint({ quote, pullSecrets }: FactOf<'PullFailed'>): string | undefined {
  if (/no match for platform|no (matching manifest|image found in (manifest list|image index))/.test(quote)) {
    return "The image is not built for the node's CPU or operating system.";
  }
  if (!isDenial(quote) || !pullSecrets) return undefined;
  return pullSecrets.length > 0
    ? `Check the image's name, and the login in its imagePullSecrets (${listed(pullSecrets)}).`
    : "Check the image's name; if it is private, the Pod has no imagePullSecrets to log in with.";
}

/** The kernel's answer to a program that it cannot run, which comes from the runtime or as the container's log. */
const formatHint = (said: string) =>
  /exec format error/i.test(said)
    ? "The image is built for another CPU than the node's, or a script lacks its #! line."
    : undefined;

function startHint(quote: string): string | undefined {
  return quote.includes('has runAsNonRoot and image')
    ? 'Set securityContext.runAsUser to the number of a user other than root.'
    : formatHint(quote);
}

function exitHint({ code }: FactOf<'Exited'>, logs: string[] | undefined): string | undefined {
  if (code === 0) return 'It is expected to keep running; for a task, use a Job.';
  return formatHint(logs?.at(-1) ?? '') ?? (logs && code < 128 ? undefined : exitHints[code]);
}

function killHint(fact: FactOf<'KilledByProbe'>): string | undefined {
  const { probe, secondsToStart } = fact;
  const remedy = probe === 'startup' ? 'raise failureThreshold' : 'add a startupProbe';
  return (
    probeHint(fact) ??
    (secondsToStart ? `It gets about ${secondsToStart}s to start; if it needs longer, ${remedy}.` : undefined)
  );
}

function pullTitle({ reason, quote }: FactOf<'PullFailed'>): string {
  if (reason === 'InvalidImageName') return 'Bad image name';
  if (isDenial(quote)) return 'Image pull denied';
  return /not found|manifest unknown/i.test(quote) ? 'Image not found' : 'Cannot pull image';
}

const exitHints: Record<number, string> = {
  126: 'That code means that a command could not be run.',
  127: 'That code means that a command was not found.',
  132: 'That is an illegal instruction (SIGILL): the program may be built for another CPU.',
  137: 'It was killed (SIGKILL).',
  139: 'That is a segmentation fault (SIGSEGV).',
};

export const containerWords: FactWords<ContainerFact> = {
  PullFailed: (fact) => ({
    reason: fact.reason,
    title: `${pullTitle(fact)}: ${shortImage(fact.image)}`,
    message: `${fact.volume ? `volume "${fact.volume}"` : who(fact)} cannot pull image "${fact.image}"${saying(fact.quote)}`,
    hint: pullHint(fact),
  }),
  Pulling: (fact) => ({
    title: `Pulling image: ${shortImage(fact.image)}`,
    message: `${who(fact)} is still pulling image "${fact.image}"`,
  }),
  CannotStart: (fact) => ({
    reason: fact.reason,
    title: `Cannot start: ${fact.quote || fact.container}`,
    message: `${who(fact)} cannot start: ${fact.quote || fact.reason}${again(fact)}`,
    hint: fact.isCommandLine
      ? 'The whole line is taken for one word: make the program and each argument an item of the list.'
      : startHint(fact.quote),
  }),
  Retrying: (fact) => ({
    title: `Retrying: ${fact.container}`,
    message: `${who(fact)} lacked ${fact.key ? `key "${fact.key}" of ` : ''}${fact.lacked.kind} "${fact.lacked.name}", which is there now: the kubelet will try again`,
  }),
  Exited: (fact, { logs, isLogEmpty, past }) => ({
    reason: fact.reason,
    title: `${fact.code === 0 ? 'Exits' : 'Crashes'} with code ${fact.code}: ${fact.container}`,
    message: `${who(fact)} exits with code ${fact.code}${fact.quote && ` (${fact.quote})`}${past ? '' : again(fact)}`,
    hint: sentences(exitHint(fact, logs), isLogEmpty && !logs && 'Its log is empty, or has been removed.'),
  }),
  OutOfMemory: (fact) => ({
    reason: fact.reason,
    title: `Out of memory${fact.limit ? ` at ${fact.limit}` : ''}: ${fact.container}`,
    message: `${who(fact)} is OOMKilled${fact.limit ? ` at its memory limit of ${fact.limit}` : ': it has no memory limit, so the node ran out'}${again(fact)}`,
  }),
  KilledByProbe: (fact) => ({
    reason: fact.reason,
    title: `Killed by ${fact.probe} probe: ${fact.container}`,
    message: `${who(fact)} is ${fact.isInferred ? 'probably ' : ''}killed for failing ${itsProbe(fact)}${again(fact)}`,
    hint: killHint(fact),
  }),
  PostStartFailed: (fact) => ({
    reason: fact.reason,
    title: `postStart hook fails: ${fact.container}`,
    message: `${who(fact)} is killed because its postStart hook fails${doing(fact.action)}${saying(fact.quote)}${again(fact)}`,
  }),
  PostStartRunning: (fact) => ({
    title: `postStart hook hangs: ${fact.container}`,
    message: `${who(fact)} ${fact.isInferred ? 'probably waits' : 'waits'} for its postStart hook${doing(fact.action)}, which has not returned`,
  }),
  ProbeNotPassed: (fact) => ({
    reason: fact.hasFailed ? 'Unhealthy' : 'ContainersNotReady',
    title: `${capital(fact.probe)} probe ${fact.hasFailed ? `fails: ${fact.quote || fact.container}` : `not passed: ${fact.container}`}`,
    message: `${who(fact)} ${fact.hasFailed && fact.probe !== 'startup' ? 'fails' : 'has not passed'} ${itsProbe(fact)}`,
    hint: probeHint(fact),
  }),
  ContainerNotReady: (fact) => ({
    reason: 'ContainersNotReady',
    title: `Not ready: ${fact.container}`,
    message: `${who(fact)} is not ready`,
  }),
  Restricted: (fact) =>
    ({
      readOnlyRoot: {
        title: `Read-only root: ${fact.container}`,
        message: `${who(fact)} has readOnlyRootFilesystem: true`,
        hint: 'Mount an emptyDir where it writes.',
      },
      user: {
        title: `Runs as user ${fact.value}: ${fact.container}`,
        message: `${who(fact)} runs as user ${fact.value} (runAsUser), which may lack that permission`,
      },
      loopback: {
        title: `Listens on ${fact.value} only`,
        message: `${who(fact)} listens on ${fact.value}, which probes and Services cannot reach`,
        hint: 'Make it listen on 0.0.0.0.',
      },
    })[fact.by],
  SlowToStop: (fact) => ({
    reason: 'Terminating',
    title: `Slow to stop: ${fact.container}`,
    message: `${who(fact)} is shutting down, ${fact.hasHook ? `with a preStop hook${doing(fact.preStop)}` : 'and has not ended on SIGTERM'}`,
    hint: `It is killed once its grace period of ${fact.graceSeconds}s is over.`,
  }),
  NodeRestarted: (fact) => ({
    title: `Lost by its node: ${fact.container}`,
    message: `${who(fact)} was lost by its node, as when a node restarts`,
  }),
  StillRunning: (fact) => ({
    reason: fact.role === 'init' ? 'Initializing' : 'Running',
    title: `${fact.role === 'init' ? 'Init still' : 'Still'} running: ${fact.container}`,
    message: `${who(fact)} is still running`,
  }),
  Pitfall: ({ pitfall }) => pitfallWords(pitfall),
  HelperComplains: (fact) => ({
    title: `Logs errors: ${fact.container}`,
    message: `${who(fact)} runs beside it, and logs errors`,
  }),
  HoldsPodOpen: (fact) => ({
    title: `Keeps the Pod open: ${fact.container}`,
    message: `${who(fact)} still runs after ${listed(fact.finished.map((name) => `"${name}"`))} ended, so the Pod cannot finish`,
    hint: 'If it is a sidecar, move it to initContainers with restartPolicy: Always.',
  }),
  MemoryInMillibytes: (fact, { suggestion }) => ({
    reason: 'MemoryLimitTooLow',
    title: `Memory limit too low: ${fact.limit}`,
    message: `${who(fact)} has a memory limit of ${fact.limit}, and "m" means thousandths of a byte`,
    hint: didYouMean(suggestion),
  }),
  ProbePortNotFound: (fact, { suggestion }) => ({
    title: `Probe port not found: ${fact.port}`,
    message: `${who(fact)} has no port named "${fact.port}", which its ${fact.probe} probe uses`,
    hint: didYouMean(suggestion),
  }),
};
