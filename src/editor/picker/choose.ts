import { QuickInputButtons, QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import { messageOf } from '../../text/words.ts';
import { inert } from '../inert.ts';

export interface Choice<T> extends QuickPickItem {
  /** Absent for a heading or a remark. */
  value?: T;
  /** Typing one of these picks it, where the editor would prefer any label that holds the letters. */
  names?: string[];
}

export interface Question<T> {
  title: string;
  placeholder: string;
  choices: Choice<T>[];
  /** Choices that take a request. They join the others, which can be picked meanwhile. */
  more?: () => Promise<Choice<T>[]>;
  /** The last choice, which is always shown and takes what the user has typed. */
  typed?: { label: string; answer: (text: string) => T | undefined };
  /** What the Back button answers. */
  back?: T;
}

export const choice = <T>(icon: string, label: string, description: string, value?: T): Choice<T> => ({
  label: `${icon && `$(${icon}) `}${inert(label)}`,
  description: inert(description),
  value,
});

export const section = <T>(label: string, choices: Choice<T>[]): Choice<T>[] =>
  choices.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }, ...choices] : [];

/** Asks one question. Resolves to nothing if the user dismisses it. */
export function choose<T>({ title, placeholder, choices, more, typed, back }: Question<T>): Promise<T | undefined> {
  const pick = window.createQuickPick<Choice<T>>();
  let isAnswered = false;
  // The window names the picked item by its index, so a list that changed with each key could give the wrong one.
  const last = typed ? [{ ...choice<T>('edit', typed.label, ''), alwaysShow: true }] : [];

  Object.assign(pick, { title: inert(title), placeholder, matchOnDescription: true, busy: more !== undefined });
  pick.buttons = back === undefined ? [] : [QuickInputButtons.Back];
  pick.items = [...choices, ...last];
  const preferNamed = () => {
    const named = pick.items.find(({ names }) => names?.includes(pick.value.trim().toLowerCase()));
    if (named) pick.activeItems = [named];
  };
  pick.onDidChangeValue(preferNamed);
  void more?.()
    .catch((error) => [{ ...choice<T>('warning', 'Cannot list them', ''), detail: inert(messageOf(error)) }])
    .then((found) => {
      if (isAnswered) return;
      const [active] = pick.activeItems;
      pick.items = [...choices, ...found, ...last];
      pick.busy = false;
      if (active && !pick.value) pick.activeItems = [active];
      preferNamed();
    });

  return new Promise((resolve) => {
    const answer = (value?: T) => {
      resolve(value);
      isAnswered = true;
      pick.dispose();
    };
    pick.onDidAccept(() => {
      const [picked] = pick.selectedItems;
      const text = pick.value.trim();
      const value = text && picked && picked === last[0] ? typed?.answer(text) : picked?.value;
      if (value !== undefined) answer(value);
    });
    pick.onDidTriggerButton(() => answer(back));
    pick.onDidHide(() => answer());
    pick.show();
  });
}
