// The mistakes of kubeready.yaml, in Problems: of the text being typed, and of each folder's file while it is closed.
import { basename, join } from 'node:path';
import { CodeAction, CodeActionKind, languages, Uri, workspace, WorkspaceEdit } from 'vscode';
import type { Diagnostic, Disposable } from 'vscode';
import { savedFileName } from '../../definition/saved.ts';
import { Refresher } from '../refresher.ts';
import { openDocument, workspaceFolders } from '../waits/request.ts';
import { rangeOf } from './declared.ts';
import { problem } from './problems.ts';
import { savedText } from './texts.ts';

const isSavedFile = ({ scheme, fsPath }: Uri) => scheme === 'file' && basename(fsPath) === savedFileName;

const suggestions = new WeakMap<Diagnostic, string>();

function fixesOf(uri: Uri, diagnostic: Diagnostic): CodeAction[] {
  const suggestion = suggestions.get(diagnostic);
  if (!suggestion) return [];
  const edit = new WorkspaceEdit();
  edit.replace(uri, diagnostic.range, suggestion);
  const action = new CodeAction(`Change to "${suggestion}"`, CodeActionKind.QuickFix);
  return [Object.assign(action, { edit, diagnostics: [diagnostic], isPreferred: true })];
}

async function problemsIn(path: string) {
  const text = openDocument(path)?.getText() ?? savedText(path);
  if (text === undefined) return [];
  const { mistakesInSaved } = await import('../../definition/saved-mistakes.ts');
  return (await mistakesInSaved(text)).map((mistake) => {
    const diagnostic = problem(rangeOf(mistake), [mistake.message], true);
    if (mistake.suggestion) suggestions.set(diagnostic, mistake.suggestion);
    return diagnostic;
  });
}

export function registerSavedProblems(): Disposable[] {
  const collection = languages.createDiagnosticCollection(savedFileName);
  let latest = 0;

  async function check(): Promise<void> {
    const turn = ++latest;
    const open = workspace.textDocuments.filter(({ uri }) => isSavedFile(uri)).map(({ uri }) => uri.fsPath);
    const paths = [...new Set([...workspaceFolders().map((folder) => join(folder, savedFileName)), ...open])];
    const problems = await Promise.all(paths.map(problemsIn));
    if (turn !== latest) return;
    collection.clear();
    paths.forEach((path, index) => collection.set(Uri.file(path), problems[index]));
  }

  const refresher = new Refresher(() => void check());
  const onChange = (uri: Uri) => isSavedFile(uri) && refresher.call();
  const watcher = workspace.createFileSystemWatcher(`**/${savedFileName}`);
  refresher.call();
  return [
    collection,
    refresher,
    watcher,
    languages.registerCodeActionsProvider(
      { scheme: 'file', pattern: `**/${savedFileName}` },
      { provideCodeActions: ({ uri }, _, { diagnostics }) => diagnostics.flatMap((each) => fixesOf(uri, each)) },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(onChange)),
    workspace.onDidOpenTextDocument(({ uri }) => onChange(uri)),
    workspace.onDidCloseTextDocument(({ uri }) => onChange(uri)),
    workspace.onDidChangeTextDocument(({ document }) => onChange(document.uri)),
    workspace.onDidChangeWorkspaceFolders(() => refresher.call()),
  ];
}
