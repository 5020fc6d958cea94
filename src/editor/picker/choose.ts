import { QuickInputButtons, QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import { messageOf } from '../../text/words.ts';
import { inert } from '../inert.ts';

export interface Choice<T> extends QuickPickItem {
  /** Absent for a heading or a remark. */
  value?: T;
  /** Typing one of these means this choice, and none that merely has the same letters. */
  aliases?: string[];
}

export interface Question<T> {
  title: string;
  placeholder: string;
  choices: Choice<T>[];
  /** Choices that take a request. They join the others, which can be picked meanwhile. */
  more?: () => Promise<Choice<T>[]>;
  /** A choice made of what the user has typed. */
  typed?: (text: string) => Choice<T> | undefined;
  /** What the Back button answers. */
  back?: T;
}

/** The list is sent to the window again with each key, so a long one is narrowed here first. */
const mostShown = 300;

export const choice = <T>(icon: string, label: string, description: string, value?: T): Choice<T> => ({
  label: `${icon && `$(${icon}) `}${inert(label)}`,
  description: inert(description),
  value,
});

export const section = <T>(label: string, choices: Choice<T>[]): Choice<T>[] =>
  choices.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }, ...choices] : [];

function narrowed<T>(choices: Choice<T>[], typed: string): Choice<T>[] {
  if (choices.length <= mostShown) return choices;
  const wanted = typed.toLowerCase();
  const matches = choices.filter(({ label, description }) => `${label} ${description}`.toLowerCase().includes(wanted));
  const rest = matches.length - mostShown;
  return [
    ...matches.slice(0, mostShown),
    ...(rest > 0 ? [choice<T>('ellipsis', `${rest} more`, 'type to find them')] : []),
  ];
}

/** Asks one question. Resolves to nothing if the user dismisses it. */
export function choose<T>({ title, placeholder, choices, more, typed, back }: Question<T>): Promise<T | undefined> {
  const pick = window.createQuickPick<Choice<T>>();
  let isAnswered = false;
  let all = choices;

  function fill(): void {
    const text = pick.value.trim();
    const isListed = all.some(({ label }) => label.replace(/^\$\(.*?\) /, '').toLowerCase() === text.toLowerCase());
    const meant = isListed ? [] : all.filter(({ aliases }) => aliases?.includes(text.toLowerCase()));
    const own = text && !isListed ? typed?.(text) : undefined;
    pick.items = meant.length > 0 ? meant : [...narrowed(all, text), ...(own ? [{ ...own, alwaysShow: true }] : [])];
  }

  Object.assign(pick, { title: inert(title), placeholder, matchOnDescription: true, busy: more !== undefined });
  pick.buttons = back === undefined ? [] : [QuickInputButtons.Back];
  fill();
  void more?.()
    .catch((error) => [{ ...choice<T>('warning', 'Cannot list them', ''), detail: inert(messageOf(error)) }])
    .then((found) => {
      if (isAnswered) return;
      const [active] = pick.activeItems;
      all = [...choices, ...found];
      pick.busy = false;
      fill();
      if (active && !pick.value) pick.activeItems = [active];
    });

  return new Promise((resolve) => {
    const answer = (value?: T) => {
      resolve(value);
      isAnswered = true;
      pick.dispose();
    };
    pick.onDidChangeValue(fill);
    pick.onDidAccept(() => pick.selectedItems[0]?.value !== undefined && answer(pick.selectedItems[0].value));
    pick.onDidTriggerButton(() => answer(back));
    pick.onDidHide(() => answer());
    pick.show();
  });
}
