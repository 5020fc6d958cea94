// Usage: node scripts/run.mjs scripts/schema.mjs
// Writes the JSON Schemas that the editor reads, from the schemas that validate a wait.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { format, resolveConfig } from 'prettier';
import { savedSchema } from '../src/definition/saved.ts';
import { definitionSchema } from '../src/definition/schema.ts';

const path = (file) => join(import.meta.dirname, '..', file);

/** Each costs a model tokens in every request, so the tool takes targets in their shortest forms only. */
function toolInput({ properties: { targets, ...rest } }) {
  const [text, ...forms] = targets.items.anyOf;
  const brief = forms
    .filter(({ properties }) => !properties.kustomize)
    .map(({ properties, ...form }) => {
      const own = Object.entries(properties).filter(([key]) => !(key in rest) || /selector|namespace/i.test(key));
      return { ...form, properties: Object.fromEntries(own) };
    });
  return { type: 'object', properties: { targets: { ...targets, items: { anyOf: [text, ...brief] } }, ...rest } };
}

/** The editor tells tasks apart by their declared keys alone, and fills in variables only there. */
const taskKeys = {
  label: { type: 'string', description: "The task's name." },
  options: {
    type: 'object',
    properties: { cwd: { type: 'string', description: "Where paths start from. Default: the workspace's folder." } },
  },
};

/** What each generated file should hold, by its path. */
export function generatedFiles() {
  const definition = toJsonSchema(definitionSchema);
  const manifest = JSON.parse(readFileSync(path('package.json'), 'utf8'));
  // The editor takes these two only inline.
  manifest.contributes.taskDefinitions[0].properties = { ...definition.properties, ...taskKeys };
  manifest.contributes.languageModelTools[0].inputSchema = toolInput(definition);
  return new Map([
    [path('package.json'), manifest],
    [path('media/kubeready.schema.json'), { title: 'Kube Ready saved waits', ...toJsonSchema(savedSchema) }],
  ]);
}

if (process.argv[1] === import.meta.filename) {
  for (const [filepath, value] of generatedFiles()) {
    const options = { ...(await resolveConfig(filepath)), filepath };
    writeFileSync(filepath, await format(JSON.stringify(value, null, 2), options));
  }
}
