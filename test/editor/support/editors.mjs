import { oldestEditor } from '../../sandbox/editor.mjs';

/** The name and the `version` option of each editor that the suites run in. */
export const editors = [['VS Code 1.99', oldestEditor], ['the current editor']];
