import { resolve } from 'node:path';
import type { AccessOptions } from '../cluster/access/access.ts';
import { parseDuration } from '../definition/duration.ts';
import type { Definition, TargetDefinition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import { findType, wellKnownTypes } from '../kubernetes/kinds.ts';
import type { StartOptions } from '../wait/start.ts';
import type { Values } from './arguments.ts';

/** Reads `KIND/NAME...`, `KIND NAME...` or `KIND[,KIND]`. */
function positionalTargets(words: string[]): TargetDefinition[] {
  const [kind = '', ...names] = words;
  if (words.some((word) => word.includes('/'))) {
    // "nodes deployment/web" is plain enough, but "deployment web svc/web" has a name where a kind must be.
    const stray = words
      .slice(1)
      .find((word) => !word.includes('/') && !kind.includes('/') && !findType(wellKnownTypes, { kind: word }));
    if (stray)
      throw new InputError(`Write every target as KIND/NAME, or none: "${kind} ${stray}" is "${kind}/${stray}".`);
    return words;
  }
  return names.length > 0 ? names.map((name) => ({ kind, name })) : words;
}

const given = <T extends object>(fields: T) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;

/** The part of a definition that the command line gives. */
export function definitionOf(values: Values, words: string[]): Definition {
  const { filename = [], kustomize = [], 'helm-release': releases = [], chart } = values;
  if (chart !== undefined && releases.length === 0) throw new InputError('--chart goes with --helm-release.');
  const targets = [
    ...positionalTargets(words),
    ...filename.flatMap((paths) => paths.split(',')).map((manifest) => ({ manifest })),
    ...kustomize.map((folder) => ({ kustomize: folder })),
    ...releases.map((helmRelease) => given({ helmRelease, chart })),
  ];
  const isNamed = (target: TargetDefinition) => (typeof target === 'string' ? target.includes('/') : 'name' in target);
  if (values.all && targets.some(isNamed)) throw new InputError('Give names or --all, not both.');
  // Most likely a variable that is not set. The context's namespace may hold something else that is ready.
  if (values.namespace === '') throw new InputError('The namespace is empty. Name one, or leave --namespace out.');
  const flag = (value: string | boolean | undefined) => value as boolean | undefined;
  return given({
    targets: targets.length > 0 ? targets : undefined,
    // kubectl takes this as not given when it is empty.
    context: values.context || undefined,
    namespace: values.namespace,
    allNamespaces: flag(values['all-namespaces']),
    selector: values.selector,
    fieldSelector: values['field-selector'],
    recursive: flag(values.recursive),
    exclude: values.exclude?.flatMap((list) => list.split(',')),
    only: values.only?.flatMap((list) => list.split(',')),
    for: values.for,
    reason: values.reason,
    failOn: values['fail-on'],
    min: values.min,
    snapshot: flag(values.snapshot),
    drained: flag(values.drained),
    match: values['no-match'] === undefined ? undefined : !values['no-match'],
    image: values.image,
    timeout: values.timeout,
    stableFor: values['stable-for'],
    failAfter: values['fail-after'],
  });
}

/** A key that is given several times has several values. */
function userExtras(pairs: string[]): Record<string, string[]> {
  const extras = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw new InputError(`--as-user-extra takes KEY=VALUE, not "${pair}".`);
    extras.set(key, [...(extras.get(key) ?? []), value!]);
  }
  return Object.fromEntries(extras);
}

export function readingOptionsOf(values: Values): StartOptions {
  const { 'log-lines': logLines, 'request-timeout': requestTimeout = '0' } = values;
  if (logLines !== undefined && !/^\d+$/.test(logLines))
    throw new InputError(`--log-lines takes a whole number, not "${logLines}".`);
  return {
    revealSecrets: values['reveal-secrets'] === true,
    logs: !values['no-logs'] && Number(logLines) !== 0,
    logLines: Number(logLines) || undefined,
    // As in kubectl, 0 sets no limit of its own.
    requestTimeoutMs: parseDuration(requestTimeout, '--request-timeout') || undefined,
  };
}

export function accessOptionsOf(values: Values): AccessOptions {
  const path = (written: string | boolean | undefined) => (written ? resolve(String(written)) : undefined);
  const { kubeconfig, cluster, user, server, token, as } = values;
  return {
    kubeconfig: kubeconfig || undefined,
    overrides: {
      context: given({ cluster, user }),
      cluster: given({
        server,
        'certificate-authority': path(values['certificate-authority']),
        'tls-server-name': values['tls-server-name'],
        'insecure-skip-tls-verify': values['insecure-skip-tls-verify'],
        'disable-compression': values['disable-compression'],
      }),
      user: given({
        token,
        as,
        'as-uid': values['as-uid'],
        'as-groups': values['as-group'],
        'as-user-extra': values['as-user-extra'] && userExtras(values['as-user-extra']),
        'client-certificate': path(values['client-certificate']),
        'client-key': path(values['client-key']),
      }),
    },
  };
}
