// Which resource's fault holds up which others, so that each fault is told once.
import { hasType, type Cause } from '../diagnosis/cause.ts';
import { causeId, logKey } from '../diagnosis/identity.ts';
import { record, text } from '../kubernetes/fields.ts';
import { isBuiltIn } from '../kubernetes/kinds.ts';
import { isKind, refByName, refKey, type ObjectRef } from '../kubernetes/ref.ts';
import type { LocatedCause, Resource, Snapshot } from '../wait/snapshot.ts';
import { isDiagnosed } from './causes/describe.ts';
import { notReady } from './wording.ts';

export interface HeldUp {
  resource: Resource;
  /** Those of its causes that are not told elsewhere, and say more than that it waits. */
  causes: LocatedCause[];
}

/** A resource with a fault of its own, and the resources that have the same fault through it. */
export interface Root {
  /** The one nearest to the fault. */
  resource: Resource;
  /** The cause that most needs mending. */
  cause?: LocatedCause;
  heldUp: HeldUp[];
  /** The root behind a Service that this one seems to need. That is a guess, so this one stays a root. */
  probablyHeldUpBy?: Root;
}

/** These tell more of another cause, or that there is none. */
const isAside = (cause: Cause) =>
  cause.past !== undefined ||
  hasType(
    cause,
    'ProbablyHeldUp',
    'TemplateChanged',
    'ConfigChanged',
    'Restricted',
    'HelperComplains',
    'Pitfall',
    'Progressing',
  );

function weight(cause: Cause): number {
  if (isAside(cause)) return 0;
  // A resource's own condition mostly sums up what has gone wrong below it.
  const isSummary = hasType(cause, 'Condition', 'StatusField', 'BelowMinimum', 'InsufficientPods', 'ReplicasNotReady');
  const isBelow = Boolean(cause.paths[0]?.length);
  if (isSummary && !isBelow) return cause.blocking ? 3 : 1;
  if (cause.blocking) return 5;
  return cause.container || (isBelow && !isSummary) ? 4 : 2;
}

/** The cause of a resource that most needs mending. */
export function mainCause<C extends Cause>({ causes }: { causes: readonly C[] }): C | undefined {
  return causes.reduce<C | undefined>(
    (best, cause) => (best && weight(best) >= weight(cause) ? best : cause),
    undefined,
  );
}

export const isFollower = ({ ref }: Resource) =>
  isKind(ref, 'Service', 'Ingress', 'HorizontalPodAutoscaler', 'PodDisruptionBudget');

/** The smaller, the nearer a resource is to the thing to mend. */
function distance(resource: Resource, cause: Cause): number {
  if (refKey(resource.ref) === refKey(cause.subject)) return 0;
  if (isFollower(resource)) return 100 + (cause.paths[0]?.length ?? 0);
  return isKind(resource.ref, 'Pod') ? 50 : 1 + (cause.paths[0]?.length ?? 0);
}

interface Bearer {
  resource: Resource;
  cause: LocatedCause;
}

/** The Secret that an operator makes for a resource. */
function secretMadeFor(resource: Resource): ObjectRef | undefined {
  // An object is redacted when it is first asked for, which is too dear for a thousand Pods.
  if (isBuiltIn(resource.apiVersion)) return undefined;
  const { ref, object } = resource;
  const { secretName, target, destination, writeConnectionSecretToRef } = record(object?.spec);
  const names: Record<string, unknown> = {
    'Certificate.cert-manager.io': secretName,
    'ExternalSecret.external-secrets.io': record(target).name ?? ref.name,
    'SealedSecret.bitnami.com': ref.name,
  };
  const written = record(ref.group === 'secrets.hashicorp.com' ? destination : writeConnectionSecretToRef);
  const name = text(names[`${ref.kind}.${ref.group}`] ?? written.name);
  return name ? refByName('Secret', text(written.namespace) || ref.namespace, name) : undefined;
}

/** Finds, for a cause in any resource, the resource under which it is told. */
function bearers(resources: Resource[]): (cause: Cause) => Bearer | undefined {
  const byId = new Map<string, Bearer>();
  const byLog = new Map<string, Bearer>();
  const offer = (map: Map<string, Bearer>, key: string, bearer: Bearer) => {
    const other = map.get(key);
    if (!other || distance(bearer.resource, bearer.cause) < distance(other.resource, other.cause)) map.set(key, bearer);
  };
  for (const resource of resources) {
    for (const cause of resource.causes) {
      offer(byId, causeId(cause), { resource, cause });
      if (isKind(resource.ref, 'Pod')) offer(byLog, causeId(cause) + logKey(cause), { resource, cause });
    }
  }
  const byRef = new Map(resources.map((resource) => [refKey(resource.ref), resource]));
  for (const resource of resources) {
    const secret = secretMadeFor(resource);
    if (secret) byRef.set(refKey(secret), resource);
  }
  return (cause) => {
    // What a reference lacks may be part of the wait itself, or be made by something that is.
    const lacked = hasType(cause, 'ReferenceNotFound') ? byRef.get(refKey(cause.subject)) : undefined;
    if (lacked?.causes[0]) return { resource: lacked, cause: lacked.causes[0] };
    const bearer = byId.get(causeId(cause));
    // Pods of one workload that end alike may still have written different things.
    const isAmongPods = bearer && isKind(bearer.resource.ref, 'Pod') && cause.logs;
    return (isAmongPods && byLog.get(causeId(cause) + logKey(cause))) || bearer;
  };
}

interface Analysis {
  roots: Root[];
  bearerOf: (cause: Cause) => Bearer | undefined;
}

function analyse(resources: Resource[]): Analysis {
  const bearerOf = bearers(resources);
  const holderOf = (resource: Resource) => {
    const cause = mainCause(resource);
    const holder = cause && bearerOf(cause)?.resource;
    return holder === resource ? undefined : holder;
  };
  // What holds up another is told in full, so every cause is told somewhere.
  const holders = new Set(resources.map(holderOf));
  const roots = new Map<Resource, Root>();
  const rootFor = (resource: Resource) => {
    if (!roots.has(resource)) roots.set(resource, { resource, cause: mainCause(resource), heldUp: [] });
    return roots.get(resource)!;
  };
  for (const resource of resources) {
    const holder = holders.has(resource) ? undefined : holderOf(resource);
    const isOwn = (cause: LocatedCause) =>
      bearerOf(cause)?.resource === resource &&
      (cause.blocking || isDiagnosed(cause.fact)) &&
      !hasType(cause, 'TemplateChanged');
    if (holder) rootFor(holder).heldUp.push({ resource, causes: resource.causes.filter(isOwn) });
    else rootFor(resource);
  }
  for (const root of roots.values()) {
    const needed = root.resource.causes.flatMap(
      ({ behind }) => (behind && roots.get(bearerOf(behind)?.resource ?? root.resource)) ?? [],
    );
    root.probablyHeldUpBy = needed.find((other) => other !== root);
  }
  const ordered = new Set<Root>();
  const entered = new Set<Root>();
  const place = (root: Root) => {
    if (entered.has(root)) return;
    entered.add(root);
    if (root.probablyHeldUpBy) place(root.probablyHeldUpBy);
    ordered.add(root);
  };
  roots.forEach(place);
  return { roots: [...ordered], bearerOf };
}

const analyses = new WeakMap<Resource[], Analysis>();

function analysisOf(snapshot: Snapshot): Analysis {
  if (!analyses.has(snapshot.resources)) analyses.set(snapshot.resources, analyse(notReady(snapshot)));
  return analyses.get(snapshot.resources)!;
}

/** Every resource that is not ready, once: as a root or held up by one. The worst come first, after what they need. */
export const roots = (snapshot: Snapshot): Root[] => analysisOf(snapshot).roots;

/** The resource under which a cause is told. For a guess at a dependency, the one that has that dependency's fault. */
export const rootOfCause = (cause: Cause, snapshot: Snapshot): Resource | undefined =>
  analysisOf(snapshot).bearerOf(cause.behind ?? cause)?.resource;
