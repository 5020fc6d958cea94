import { resolve } from 'node:path';
import type { AccessOptions } from '../cluster/access/access.ts';
import type { Definition, TargetDefinition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import { findType, wellKnownTypes } from '../kubernetes/kinds.ts';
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
  const { filename = [], kustomize = [], 'helm-release': releases = [] } = values;
  const targets = [
    ...positionalTargets(words),
    ...filename.flatMap((paths) => paths.split(',')).map((manifest) => ({ manifest })),
    ...kustomize.map((folder) => ({ kustomize: folder })),
    ...releases.map((helmRelease) => ({ helmRelease })),
  ];
  const isNamed = (target: TargetDefinition) => (typeof target === 'string' ? target.includes('/') : 'name' in target);
  if (values.all && targets.some(isNamed)) throw new InputError('Give names or --all, not both.');
  const flag = (value: string | boolean | undefined) => value as boolean | undefined;
  return given({
    targets: targets.length > 0 ? targets : undefined,
    // kubectl takes these two as not given when they are empty.
    context: values.context || undefined,
    namespace: values.namespace || undefined,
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
    timeout: values.timeout,
    stableFor: values['stable-for'],
    failAfter: values['fail-after'],
  });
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
        'client-certificate': path(values['client-certificate']),
        'client-key': path(values['client-key']),
      }),
    },
  };
}
