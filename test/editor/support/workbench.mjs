import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { projectRoot, startEditor } from '../../sandbox/editor.mjs';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { until } from '../../sandbox/until.mjs';

export const fixture = (name) => join(import.meta.dirname, '../fixtures', name);

export const themes = { dark: 'Default Dark Modern', light: 'Default Light Modern' };

const steadySettings = {
  'workbench.colorTheme': themes.dark,
  // A terminal's text is then in the page.
  'terminal.integrated.gpuAcceleration': 'off',
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'workbench.reduceMotion': 'on',
};

/** A real editor in a real browser, and the ways in which a person uses it. It takes the options of `startEditor`. */
export async function openWorkbench({ extensionPaths = [projectRoot], env, settings, ...options }) {
  const socketPath = join(temporaryFolder('driver'), 'socket');
  const editor = await startEditor({
    ...options,
    extensionPaths: [...extensionPaths, fixture('driver')],
    env: { ...env, KUBEREADY_DRIVER: socketPath },
    settings: { ...steadySettings, ...settings },
  });
  const { page } = editor;
  page.setDefaultTimeout(45_000);
  const quickInput = page.locator('.quick-input-widget');

  const ui = {
    ...editor,
    folder: options.folder,

    /** Calls `work(vscode, ...args)` in the extension host. It cannot see the variables around it. */
    async host(work, ...args) {
      const call = request({ socketPath, method: 'POST', agent: false });
      const [response] = await once(call.end(JSON.stringify({ source: String(work), args })), 'response');
      const { value, error } = await json(response);
      if (error !== undefined) throw new Error(error);
      return value;
    },
    run: (...args) => ui.host((vscode, ...all) => vscode.commands.executeCommand(...all), ...args),
    /** Starts a wait, and does not stay for its end. */
    start: (definition) =>
      ui.host((vscode, given) => void vscode.commands.executeCommand('kubeready.wait', given), definition),
    set: (key, value) =>
      ui.host(
        (vscode, ...[name, to]) => vscode.workspace.getConfiguration().update(name, to ?? undefined, true),
        key,
        value,
      ),
    open: (file) =>
      ui.host(
        (vscode, path) => vscode.window.showTextDocument(vscode.Uri.file(path)).then(() => {}),
        join(ui.folder, file),
      ),

    row: (name) => page.locator('.sidebar').getByRole('treeitem', { name }),
    toast: (hasText) => page.locator('.notifications-toasts .notification-list-item', { hasText }),
    lens: (hasText) => page.locator('.codelens-decoration a', { hasText }).filter({ visible: true }),
    status: (hasText) => page.locator('[id="kubeready.kubeready.status"]', { hasText }),
    choice: (hasText) => quickInput.locator('.monaco-list-row', { hasText }),

    /** Types into the open quick pick, and takes its first choice once that is the one meant. */
    async pick(typed, meant = typed) {
      // The palette may still be open, and would take the text.
      await quickInput.locator('.quick-input-title', { hasText: /\w/ }).waitFor();
      await quickInput.locator('input[type=text]').fill(typed);
      await quickInput.locator('.monaco-list-row.focused', { hasText: meant }).waitFor();
      await page.keyboard.press('Enter');
    },
    asks: (text) =>
      quickInput
        .getByPlaceholder(text)
        .or(quickInput.locator('.quick-input-message', { hasText: text }))
        .waitFor(),
    async answer(question, text) {
      await ui.asks(question);
      await quickInput.locator('input[type=text]').fill(text);
      await page.keyboard.press('Enter');
    },
    async palette(title) {
      // Whatever takes the focus meanwhile, such as an editor that is opening, closes the palette.
      const isOffered = async () => {
        if (!(await quickInput.isVisible())) await page.keyboard.press('F1');
        await quickInput.locator('input[type=text]').fill(`>${title}`, { timeout: 2000 });
        await quickInput.locator('.monaco-list-row.focused', { hasText: title }).waitFor({ timeout: 5000 });
        return true;
      };
      await until(() => isOffered().catch(() => false), `${title} in the palette`, { timeout: 60_000 });
      await page.keyboard.press('Enter');
    },
    async menu(row, name) {
      await row.click({ button: 'right' });
      // A menu ignores the mouse for its first moments, but not the keyboard.
      await page.getByRole('menuitem', { name }).hover();
      await page.keyboard.press('Enter');
    },
    async inline(row, name) {
      await row.hover();
      await row.getByRole('button', { name }).click();
    },

    /** Resolves to the text of a document once it matches. `where` is a part of its address. */
    text(where, pattern) {
      let last;
      const read = (vscode, part) =>
        vscode.workspace.textDocuments.findLast(({ uri }) => String(uri).includes(part))?.getText();
      const matches = async () => pattern.test((last = await ui.host(read, where)) ?? '') && last;
      return until(matches, () => `${where} to match ${pattern}. It holds:\n${last}`);
    },
    /** The output panel must be showing. */
    output: (pattern) => ui.text('output:', pattern),
    problems: () =>
      ui.host((vscode) =>
        vscode.languages
          .getDiagnostics()
          .flatMap(([uri, all]) =>
            all
              .filter(({ source }) => source === 'Kube Ready')
              .map(({ range, message }) => ({ file: uri.path.split('/').at(-1), line: range.start.line + 1, message })),
          ),
      ),

    /** With KUBEREADY_SCREENSHOTS set to a folder, saves the window there in each theme. */
    async picture(name) {
      const folder = process.env.KUBEREADY_SCREENSHOTS;
      if (!folder) return;
      mkdirSync(folder, { recursive: true });
      for (const [kind, look] of [
        ['light', '.vs'],
        ['dark', '.vs-dark'],
      ]) {
        await ui.set('workbench.colorTheme', themes[kind]);
        await page.locator(`.monaco-workbench${look}`).waitFor();
        await page.screenshot({ path: join(folder, `${name}-${kind}.png`) });
      }
    },

    /** Back to an empty window, with the view showing. */
    async reset() {
      await page.keyboard.press('Escape');
      await ui.host(async ({ commands, workspace }) => {
        await commands.executeCommand('kubeready.cancelAll');
        if (workspace.textDocuments.some(({ isDirty }) => isDirty)) await workspace.saveAll();
        const steps = [
          'kubeready.clearEnded',
          'workbench.action.closeAllEditors',
          'workbench.output.action.clearOutput',
          'workbench.action.closePanel',
          'notifications.clearAll',
          'kubeready.waits.focus',
        ];
        for (const step of steps) await commands.executeCommand(step);
      });
      await page.getByRole('button', { name: 'Wait for Resources Ready', exact: true }).waitFor();
    },
    async reload() {
      const processId = () => ui.host(() => process.pid).catch(() => undefined);
      const old = await processId();
      await page.reload();
      await until(async () => ![old, undefined].includes(await processId()), 'a new extension host', {
        timeout: 90_000,
      });
    },
  };
  await until(() => ui.host(() => true).catch(() => false), 'the driver', { timeout: 90_000 });
  return ui;
}
