import { window } from 'vscode';
import { loadKubeconfig } from '../../cluster/access/kubeconfig-files.ts';
import { parseDuration } from '../../definition/duration.ts';
import { parseGoal } from '../../definition/goals/parse.ts';
import { wellKnownType } from '../../kubernetes/kinds.ts';
import { messageOf } from '../../text/words.ts';
import { inert } from '../inert.ts';
import { accessSettings, defaultTimeout } from '../settings.ts';
import { choice, choose, type Choice } from './choose.ts';
import type { Draft, Step } from './draft.ts';

type Options = Draft['options'];

export function askContext({ title }: Draft): Promise<Options | undefined> {
  const { context, currentContext } = loadKubeconfig(accessSettings().kubeconfig);
  const choices = [...context.keys()].map((name) =>
    choice('', name, name === currentContext ? 'current' : '', { context: name }),
  );
  return choose({ title, placeholder: 'Context', choices });
}

function askNamespace(draft: Draft): Promise<Options | undefined> {
  const place = (namespace?: string): Options => ({ namespace, allNamespaces: namespace ? undefined : true });
  return choose({
    title: draft.title,
    placeholder: 'Pick a namespace, or type one',
    choices: [choice('globe', 'All namespaces', '', place())],
    async more() {
      const found = await draft.names(wellKnownType('Namespace'));
      return found.map(({ name }) => choice('', name, '', place(name)));
    },
    typed: { label: 'Use what I typed', answer: place },
    back: {},
  });
}

async function askText(
  key: 'for' | 'timeout',
  draft: Draft,
  value: string,
  prompt: string,
  check: (text: string) => unknown,
) {
  const validateInput = async (text: string) => {
    try {
      return void (await check(text));
    } catch (error) {
      return inert(messageOf(error));
    }
  };
  const text = await window.showInputBox({ title: draft.title, value, prompt, validateInput });
  return text ? { [key]: text.trim() } : undefined;
}

/** The choices that change an option, and then lead back to the first step. */
export function optionChoices(draft: Draft): Choice<Step>[] {
  const { options, mode } = draft;
  const goal = String(options.for ?? 'ready');
  const timeout = String(options.timeout ?? defaultTimeout() ?? '');
  const goals = 'The goal: ready, create, delete, condition=TYPE[=STATUS], jsonpath={EXPR}[=VALUE] or cel=EXPR';
  const askGoal = () => askText('for', draft, goal, goals, (text) => parseGoal(text.trim()));
  const askTimeout = () =>
    askText('timeout', draft, timeout, 'The timeout, such as 30s or 5m', (text) => parseDuration(text, 'timeout'));
  const option = (icon: string, label: string, value: string, ask: (draft: Draft) => Promise<Options | undefined>) =>
    choice<Step>(icon, `${label}…`, value, async () => {
      draft.options = { ...options, ...(await ask(draft)) };
      return 'back' as const;
    });
  return [
    option('server-environment', 'Context', draft.access().context, askContext),
    option('symbol-namespace', 'Namespace', draft.namespace() ?? 'all', askNamespace),
    option('target', 'Goal', goal, askGoal),
    ...(mode === 'wait' ? [option('watch', 'Timeout', timeout, askTimeout)] : []),
  ];
}
