import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder of src/ may import only from the layers before its own. */
const layers = [
  ['text'],
  ['input'],
  ['kubernetes', 'programs'],
  ['readiness'],
  ['definition', 'cluster', 'diagnosis'],
  ['wait'],
  ['report'],
  ['editor', 'terminal', 'ansible'],
];
const pureFolders = ['text', 'kubernetes', 'readiness', 'diagnosis', 'report'];

const editorOnly = { group: ['vscode'], message: 'Only editor/ and extension.ts know the editor.' };
const io = { regex: '^node:(?!util$)|/(cluster|programs)/', message: 'This folder is pure.' };
const clock = 'This folder is pure: the time comes in as an argument.';

function importsOf(folder, layer) {
  const barred = layers
    .slice(layer)
    .flat()
    .filter((other) => other !== folder);
  const direction = {
    regex: `^(\\.\\./)+(${barred.join('|')})/`,
    message: 'Imports go one way: see docs/architecture.md.',
  };
  const patterns = [
    direction,
    ...(folder === 'editor' ? [] : [editorOnly]),
    ...(pureFolders.includes(folder) ? [io] : []),
  ];
  return { files: [`src/${folder}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-results'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**'], languageOptions: { globals: { ...globals.mocha, ...globals.browser } } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ['src/*.ts'],
    ignores: ['src/extension.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [editorOnly] }] },
  },
  layers.flatMap((folders, layer) => folders.map((folder) => importsOf(folder, layer))),
  {
    files: [`src/{${pureFolders.join(',')}}/**/*.ts`],
    rules: {
      'no-restricted-globals': ['error', 'process', 'fetch', 'performance', 'setTimeout', 'setInterval'],
      'no-restricted-properties': ['error', { object: 'Date', property: 'now', message: clock }],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: clock },
      ],
    },
  },
);
