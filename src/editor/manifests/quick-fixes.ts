import { CodeAction, CodeActionKind, languages, Range, WorkspaceEdit, type Diagnostic, type Disposable } from 'vscode';
import { causeId, hasType } from '../../diagnosis/cause.ts';
import { inert } from '../inert.ts';
import type { Waits } from '../waits/waits.ts';
import { faultsIn, type Fault } from './faults.ts';
import { problemSource } from './problems.ts';
import { replacementFor, type Scalar } from './replacement.ts';
import type { Place } from './texts.ts';
import { meantInFiles } from './written-names.ts';

interface Fix extends Fault {
  replacement: Scalar;
}

function fixOf(fault: Fault): Fix[] {
  const { wait, place, field, cause } = fault;
  if (!field || !cause) return [];
  const { subject, suggestion } = cause;
  const namesSubject = place.text === subject.name && hasType(cause, 'ReferenceNotFound');
  const meant = (namesSubject && meantInFiles(wait.plan, subject.kind, place.text, suggestion)) || suggestion;
  const replacement = meant && replacementFor(place, field, meant);
  return replacement ? [{ ...fault, replacement }] : [];
}

function action(title: string, fixes: Fix[], diagnostics: Diagnostic[]): CodeAction {
  const edit = new WorkspaceEdit();
  for (const { place, replacement } of fixes) {
    const { uri, range, quote } = place;
    const withQuotes = new Range(range.start.translate(0, -quote.length), range.end.translate(0, quote.length));
    edit.replace(uri, withQuotes, replacement.quote + replacement.text + replacement.quote);
  }
  return Object.assign(new CodeAction(inert(title), CodeActionKind.QuickFix), { edit, diagnostics });
}

function actionsFor(fix: Fix, all: Fix[], diagnostics: Diagnostic[]): CodeAction[] {
  const alike = all.filter(({ cause }) => causeId(cause!) === causeId(fix.cause!));
  const title = `Change to "${fix.replacement.text}"`;
  const own = diagnostics.filter(({ range }) => range.intersection(fix.place.range));
  const actions = [
    ...(alike.length > 1 ? [action(`${title} in all ${alike.length} places`, alike, own)] : []),
    action(title, [fix], own),
  ];
  actions[0]!.isPreferred = true;
  return actions;
}

export const hasQuickFix = (waits: Waits, { uri, range }: Place) =>
  faultsIn(waits.all).some(
    (fault) => fault.place.uri.fsPath === uri.fsPath && fault.place.range.isEqual(range) && fixOf(fault).length > 0,
  );

export function registerQuickFixes(waits: Waits): Disposable {
  return languages.registerCodeActionsProvider(
    { scheme: 'file' },
    {
      provideCodeActions({ uri }, range) {
        const onLines = ({ start, end }: Range) => start.line <= range.end.line && range.start.line <= end.line;
        const ours = languages
          .getDiagnostics(uri)
          .filter((each) => each.source === problemSource && onLines(each.range));
        if (ours.length === 0) return [];
        const all = faultsIn(waits.all).flatMap(fixOf);
        const here = all.filter(({ place }) => place.uri.fsPath === uri.fsPath && onLines(place.range));
        const actions = here.flatMap((fix) => actionsFor(fix, all, ours));
        return actions.filter(({ title }, index) => actions.findIndex((each) => each.title === title) === index);
      },
    },
    { providedCodeActionKinds: [CodeActionKind.QuickFix] },
  );
}
