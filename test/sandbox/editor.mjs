import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { format } from 'node:util';
import { chromium as playwright } from 'playwright-core';
import { createProfile, startCodeServer } from './code-server.mjs';
import { temporaryFolder } from './processes.mjs';
import { chromium, findOnPath } from './tools.mjs';

export { newestEditor, oldestEditor } from './tools.mjs';

export const projectRoot = resolve(import.meta.dirname, '../..');

// The workbench's own log arrives mixed with the suite's.
const workbenchChatter =
  /^(Resolv\w+ connection token|Creating a socket|\[reconnection-|\[Service Worker|ChatSessionStore|Canceled$)|additional builtin extensions/;

const hasDisplay = process.platform === 'darwin' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** The `code` command of an installed desktop VS Code, if there is a display for it. */
export function desktopEditor() {
  const command = hasDisplay && findOnPath('code');
  // In a remote terminal, `code` only talks to a window elsewhere.
  return command && !command.includes('remote-cli') ? realpathSync(command) : undefined;
}

/**
 * Opens `folder` in code-server and Chromium, and resolves once the workbench takes input.
 * With neither `extensionPaths` nor `vsix`, it loads this project's extension from the checkout.
 */
export async function startEditor(options = {}) {
  const { url, ...editor } = await openBrowser(options);
  try {
    await editor.page.addInitScript(letClicksThroughTooltips);
    await editor.page.goto(url);
    // The workbench sets this mark when it has restored its layout and its extension host is running.
    const started = () => performance.getEntriesByName('code/didLoadExtensions').length > 0;
    await editor.page.waitForFunction(started, undefined, { timeout: 90_000 });
    await editor.page.locator('.monaco-workbench .part.statusbar').waitFor();
    return editor;
  } catch (error) {
    await editor.stop();
    throw error;
  }
}

/**
 * Runs the `run()` that the CommonJS file `suite` exports in a real extension host, and resolves to its exit code.
 * It takes the options of `startEditor`. Asking for a `version`, a `vsix` or no trust selects code-server.
 */
export function runInExtensionHost(options) {
  const needsCodeServer = options.version || options.vsix || options.trusted === false;
  const command = !needsCodeServer && desktopEditor();
  return command ? runOnDesktop(command, options) : runInCodeServer(options);
}

async function runOnDesktop(command, { suite, folder = temporaryFolder(), extensionPaths, settings, env }) {
  const { runTests } = await import('@vscode/test-electron');
  // The command returns at once; tests need the program behind it.
  const program = join(dirname(command), process.platform === 'darwin' ? '../../../MacOS/Electron' : '../code');
  return runTests({
    vscodeExecutablePath: program,
    extensionDevelopmentPath: extensionPaths ?? projectRoot,
    extensionTestsPath: resolve(suite),
    extensionTestsEnv: env,
    launchArgs: [folder, ...(await createProfile(settings)).args],
  }).catch((error) => {
    if (typeof error.code !== 'number') throw error;
    return error.code;
  });
}

async function runInCodeServer({ log = console.log, timeout = 600_000, ...options }) {
  const { page, url, stop } = await openBrowser(options);
  const exit = Promise.withResolvers();
  const timer = setTimeout(() => exit.reject(new Error(`The suite did not end within ${timeout} ms.`)), timeout);
  try {
    await page.exposeFunction('codeAutomationLog', (type, args) => {
      const line = format(...args);
      if (!workbenchChatter.test(line)) log(line);
    });
    await page.exposeFunction('codeAutomationExit', exit.resolve);
    page.on('crash', () => exit.reject(new Error('The browser crashed.')));
    return (await Promise.all([exit.promise, page.goto(url)]))[0];
  } finally {
    clearTimeout(timer);
    await stop();
  }
}

async function openBrowser({ folder = temporaryFolder(), suite, ...options }) {
  const { vsix, extensionPaths = vsix ? [] : [projectRoot] } = options;
  const executablePath = await chromium();
  const server = await startCodeServer({ ...options, extensionPaths: extensionPaths.map((path) => resolve(path)) });
  let browser;
  const stop = () => Promise.all([browser?.close(), server.stop()]);
  try {
    browser = await playwright.launchPersistentContext(temporaryFolder('browser'), {
      executablePath,
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
      viewport: options.viewport ?? { width: 1280, height: 800 },
      deviceScaleFactor: options.deviceScaleFactor,
      locale: 'en-US',
      permissions: ['clipboard-read', 'clipboard-write'],
      // Playwright's handlers would keep this process alive. The browser ends anyway when its pipe to us closes.
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    const url = server.urlFor({ folder: resolve(folder), suite: suite && resolve(suite) });
    return { page: browser.pages()[0], url, stop, dataFolder: server.dataFolder };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A tooltip opens wherever the last click left the mouse, and would take the next click. Runs in the page. */
function letClicksThroughTooltips() {
  const tooltip = '.context-view:has(.monaco-hover)';
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${tooltip}, ${tooltip} * { pointer-events: none !important }`);
  document.adoptedStyleSheets.push(sheet);
}
