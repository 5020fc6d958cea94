import { QuickInputButtons, QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import { messageOf } from '../../text/words.ts';
import { inert } from '../inert.ts';
import { matching, type Matchable } from './matching.ts';

export interface Choice<T> extends QuickPickItem, Matchable {
  /** Absent for a heading or a remark. */
  value?: T;
}

export interface Question<T> {
  title: string;
  placeholder: string;
  /** The first must be no heading. */
  choices: Choice<T>[];
  /** Loads choices that take a request. Each call of `show` replaces those of the last. */
  more?: (show: (found: Choice<T>[]) => void) => Promise<unknown>;
  /** The choice that stands for what the user has typed. What it throws is shown in its place. */
  typed?: (text: string) => Choice<T>;
  /** Whether a text is a search among the choices, which then come before `typed`. Default: only without `typed`. */
  isSearch?: (text: string) => boolean;
  /** What the Back button answers. */
  back?: T;
}

/** The list is sent to the window with each key. */
const mostRows = 200;

export const choice = <T>(icon: string, text: string, description: string, value?: T): Choice<T> => ({
  text,
  label: `${icon && `$(${icon}) `}${inert(text)}`,
  description: inert(description),
  alwaysShow: true,
  value,
});

/** A row that says what is wrong. Its second line has the most room. */
export const warning = <T>(text: string, error: unknown, value?: T): Choice<T> => ({
  ...choice('warning', text, '', value),
  detail: inert(messageOf(error)),
});

export const section = <T>(label: string, choices: Choice<T>[]): Choice<T>[] =>
  choices.length > 0 ? [{ label, text: '', kind: QuickPickItemKind.Separator }, ...choices] : [];

const overflow = choice<never>('ellipsis', 'There are more. Type to narrow the list.', '');

function rowsFor<T>(text: string, all: Choice<T>[], typed: Question<T>['typed'], isSearch: boolean): Choice<T>[] {
  if (!text) return all;
  const found = matching(all, text);
  try {
    const own = typed?.(text);
    if (!own) return found;
    const others = found.filter((row) => row !== own && (row.text !== own.text || row.description));
    return isSearch ? [...others.slice(0, mostRows - 1), own] : [own, ...others];
  } catch (error) {
    // A search need not be a valid answer, and neither need the name of a row.
    const isMeant = isSearch ? found.length > 0 : found[0]?.names?.includes(text.toLowerCase());
    return isMeant ? found : [warning(text, error), ...found];
  }
}

/**
 * Asks one question. Resolves to nothing if the user dismisses it.
 *
 * The window highlights the first row after each key, and names the accepted row by its index. We filter and order the
 * rows here, before we hear of Enter. So Enter takes the first row for the whole text, however far the window lags.
 */
export function choose<T>(question: Question<T>): Promise<T | undefined> {
  const { title, placeholder, choices, more, typed, isSearch = () => !typed, back } = question;
  const pick = window.createQuickPick<Choice<T>>();
  let resolve: (value?: T) => void;
  const answered = new Promise<T | undefined>((settle) => (resolve = settle));
  let loaded: Choice<T>[] = [];
  /** `accepted` is an Enter on a search, whose best row may not have arrived. */
  let stage: 'asking' | 'accepted' | 'answered' = 'asking';

  function answer(value?: T): void {
    stage = 'answered';
    resolve(value);
    pick.dispose();
  }

  function draw(): void {
    const text = pick.value.trim();
    const rows = rowsFor(text, [...choices, ...loaded], typed, isSearch(text));
    pick.items = rows.length > mostRows ? [...rows.slice(0, mostRows), overflow] : rows;
  }

  function show(found: Choice<T>[]): void {
    if (stage === 'answered') return;
    const movedTo = pick.items.indexOf(pick.activeItems[0]!);
    const label = movedTo > 0 ? pick.items[movedTo]!.label : undefined;
    loaded = found;
    draw();
    const again = pick.items.find((row) => row.label === label);
    if (again) pick.activeItems = [again];
  }

  function accept(row = pick.items[0]): void {
    const text = pick.value.trim();
    const isCertain = !text || !isSearch(text) || row !== pick.items[0] || row?.names?.includes(text.toLowerCase());
    // A second Enter stays no longer for a cluster that is slow.
    stage = pick.busy && !isCertain && stage === 'asking' ? 'accepted' : 'asking';
    if (stage === 'asking' && row?.value !== undefined) answer(row.value);
  }

  // sortByLabel is not in the typings. Without it, the window would put its own favourite first.
  Object.assign(pick, { title: inert(title), placeholder, sortByLabel: false, busy: more !== undefined });
  pick.buttons = back === undefined ? [] : [QuickInputButtons.Back];
  pick.onDidChangeValue(() => {
    stage = 'asking';
    draw();
  });
  pick.onDidAccept(() => accept(pick.selectedItems[0]));
  pick.onDidTriggerButton(() => answer(back));
  pick.onDidHide(() => answer());
  draw();
  pick.show();
  void more?.(show)
    .catch((error: unknown) => show([...loaded, warning('Cannot list them', error)]))
    .then(() => {
      if (stage !== 'answered') pick.busy = false;
      if (stage === 'accepted') accept();
    });
  return answered;
}
