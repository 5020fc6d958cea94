import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const editorOnly = { group: ['vscode'], message: 'Only editor/ and extension.ts know the editor.' };
const io = { group: ['node:*', '**/cluster/*', '**/editor/*', '**/terminal/*'], message: 'This folder is pure.' };
const clock = 'This folder is pure: the time comes in as an argument.';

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
    files: ['src/**/*.ts'],
    ignores: ['src/editor/**', 'src/extension.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [editorOnly] }] },
  },
  {
    files: ['src/{kubernetes,text,readiness,diagnosis,report}/**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [editorOnly, io] }],
      'no-restricted-globals': ['error', 'process', 'fetch', 'performance', 'setTimeout', 'setInterval'],
      'no-restricted-properties': ['error', { object: 'Date', property: 'now', message: clock }],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: clock },
      ],
    },
  },
);
