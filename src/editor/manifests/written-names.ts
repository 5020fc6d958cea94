// An overlay renames a Secret, and the references that spell it right. A misspelt one must thus get the name that the
// files use, without the prefix or the hash that it has in the cluster.
import { isKustomizationFile } from '../../definition/kustomize/kustomization.ts';
import { placedDocuments, textFile } from '../../definition/placed-files.ts';
import type { Plan } from '../../definition/plan.ts';
import { hasType, type Cause } from '../../diagnosis/cause.ts';
import { items, record, text } from '../../kubernetes/fields.ts';
import { nearMatch } from '../../text/near-match.ts';

const generators: Record<string, string> = { Secret: 'secretGenerator', ConfigMap: 'configMapGenerator' };

function namesIn(path: string, kind: string): string[] {
  const documents = placedDocuments(textFile(path, undefined)).map(({ value }) => record(value));
  const named = isKustomizationFile(path)
    ? documents.flatMap((document) => items(document[generators[kind] ?? '']))
    : documents.filter((document) => document.kind === kind).map(({ metadata }) => record(metadata));
  return named.map(({ name }) => text(name)).filter(Boolean);
}

const known = new WeakMap<Plan, Map<string, string[]>>();

function writtenNames(plan: Plan, kind: string): string[] {
  const byKind = known.get(plan) ?? known.set(plan, new Map()).get(plan)!;
  const files = plan.paths.filter((path) => /\.(ya?ml|json)$/i.test(path) || isKustomizationFile(path));
  if (!byKind.has(kind))
    byKind.set(
      kind,
      files.flatMap((path) => namesIn(path, kind)),
    );
  return byKind.get(kind)!;
}

/** The name in a kustomization's files that was meant by `misspelt`. `suggestion` is a name in the cluster. */
export function meantInFiles(plan: Plan, kind: string, misspelt: string, suggestion = ''): string | undefined {
  const names = plan.paths.some(isKustomizationFile) ? writtenNames(plan, kind) : [];
  if (names.includes(misspelt)) return undefined;
  const [renamed] = names.filter((name) => `-${suggestion}-`.includes(`-${name}-`)).sort((a, b) => b.length - a.length);
  const isBuiltFromIt = plan.targets.some(({ declared }) => declared?.kind === kind && declared.name === suggestion);
  return nearMatch(misspelt, names) ?? (isBuiltFromIt ? renamed : undefined);
}

/** What only the files can suggest: in the cluster, the name that was meant looks too different. */
export const suggestedByFiles = (plan: Plan, cause: Cause) =>
  hasType(cause, 'ReferenceNotFound') && !cause.suggestion
    ? meantInFiles(plan, cause.subject.kind, cause.subject.name)
    : undefined;
