import { window } from 'vscode';
import { loadKubeconfig } from '../../cluster/access/kubeconfig-files.ts';
import { parseDuration } from '../../definition/duration.ts';
import { parseGoal } from '../../definition/goals/parse.ts';
import { asList, checkedNamespace } from '../../definition/names.ts';
import { planWait } from '../../definition/plan.ts';
import { wellKnownType } from '../../kubernetes/kinds.ts';
import { messageOf } from '../../text/words.ts';
import { inert } from '../inert.ts';
import { accessSettings, defaultTimeout } from '../settings.ts';
import { choice, choose, type Choice } from './choose.ts';
import type { Draft, Options, Step } from './draft.ts';

/** Gives the options that the user has changed, if any. */
type Ask = (draft: Draft) => Options | undefined | Promise<Options | undefined>;

export function askContext({ title }: Draft): Promise<Options | undefined> {
  const { context, currentContext } = loadKubeconfig(accessSettings().kubeconfig);
  const choices = [...context.keys()].map((name) =>
    choice('', name, name === currentContext ? 'current' : '', { context: name }),
  );
  return choose({ title, placeholder: 'Context', choices });
}

function askNamespace(draft: Draft): Promise<Options | undefined> {
  const place = (namespace?: string): Options => ({ namespace, allNamespaces: namespace ? undefined : true });
  let names: string[] = [];
  return choose({
    title: draft.title,
    placeholder: 'Pick a namespace, or type one',
    choices: [{ ...choice('globe', 'All namespaces', '', place()), names: ['all namespaces', '*'] }],
    more: (show) =>
      draft.names(wellKnownType('Namespace'), undefined, (found) => {
        names = found.map(({ name }) => name);
        show(names.map((name) => choice('', name, '', place(name))));
      }),
    typed(text) {
      const value = place(checkedNamespace(text));
      return names.includes(text) ? choice('', text, '', value) : choice('edit', text, 'as typed', value);
    },
    back: {},
  });
}

/** Asks for a text, and refuses in place what `read` throws at. */
async function askText(
  { title }: Draft,
  value: string,
  prompt: string,
  read: (text: string) => Options | Promise<Options>,
): Promise<Options | undefined> {
  const validateInput = async (text: string) => {
    try {
      return void (await read(text.trim()));
    } catch (error) {
      return inert(messageOf(error));
    }
  };
  const text = await window.showInputBox({ title, value, prompt, validateInput });
  return text === undefined ? undefined : read(text.trim());
}

async function readGoal(text: string): Promise<Options> {
  await parseGoal(text);
  return { for: text };
}

function readTimeout(text: string): Options {
  parseDuration(text, 'timeout');
  return { timeout: text };
}

async function readImages(text: string): Promise<Options> {
  const images = text.split(/[\s,]+/).filter(Boolean);
  const options = { image: images.length > 1 ? images : images[0] };
  await planWait(options);
  return options;
}

/** The step that changes an option, and leads back to the first step. */
export const changing =
  (draft: Draft, ask: Ask): Step =>
  async () => {
    draft.options = { ...draft.options, ...(await ask(draft)) };
    return 'back' as const;
  };

export function optionChoices(draft: Draft): Choice<Step>[] {
  const { options, mode } = draft;
  const goal = String(options.for ?? 'ready');
  const timeout = String(options.timeout ?? defaultTimeout() ?? '');
  const images = asList(options.image).join(' ');
  const matches = options.match ?? true;
  const goals = 'The goal: ready, create, delete, condition=TYPE[=STATUS], jsonpath={EXPR}[=VALUE] or cel=EXPR';
  const askGoal = () => askText(draft, goal, goals, readGoal);
  const askTimeout = () => askText(draft, timeout, 'The timeout, such as 30s or 5m', readTimeout);
  const askImages = () => askText(draft, images, 'The image that must run, as NAME:TAG. Empty for any', readImages);
  const option = (icon: string, label: string, value: string, ask: Ask) => ({
    ...choice(icon, label, value, changing(draft, ask)),
    names: [label.toLowerCase(), label.toLowerCase().split(/\W/)[0]!],
  });
  return [
    option('server-environment', 'Context…', draft.access().context, askContext),
    option('symbol-namespace', 'Namespace…', draft.namespace() ?? 'all', askNamespace),
    option('target', 'Goal…', goal, askGoal),
    ...(mode === 'wait' ? [option('watch', 'Timeout…', timeout, askTimeout)] : []),
    option('versions', 'Image…', images || 'any', askImages),
    option('diff', 'Match files', matches ? 'on: what a manifest sets must be live' : 'off', () => ({
      match: !matches,
    })),
  ];
}
