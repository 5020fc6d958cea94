import { LanguageModelTextPart, LanguageModelToolResult, lm, type Disposable, type LanguageModelTool } from 'vscode';
import type { Definition } from '../definition/schema.ts';
import { InputError } from '../input/error.ts';
import { items } from '../kubernetes/fields.ts';
import { textReport } from '../report/text.ts';
import { shortened } from '../text/words.ts';
import { lastSnapshot } from './waits/outcome.ts';
import type { Waits } from './waits/waits.ts';

const longestReport = 20_000;

export function registerModelTool(waits: Waits): Disposable[] {
  const tool: LanguageModelTool<Definition> = {
    // The editor renders this as Markdown, so it holds nothing of the input.
    prepareInvocation: () => ({ invocationMessage: 'Waiting for Kubernetes resources' }),
    async invoke({ input: definition }, token) {
      // The tool only reads, and a kustomization can fetch from anywhere.
      if (items(definition.targets).some((target) => 'kustomize' in target))
        throw new InputError('This tool runs no program, so it takes no kustomization. Name its resources instead.');
      const controller = new AbortController();
      const listener = token.onCancellationRequested(() => controller.abort());
      try {
        const wait = await waits.start({ definition, mode: 'wait' }, { signal: controller.signal, isQuiet: true });
        const report = shortened(textReport(await lastSnapshot(wait)), longestReport);
        return new LanguageModelToolResult([new LanguageModelTextPart(report)]);
      } finally {
        listener.dispose();
      }
    },
  };
  return [lm.registerTool('kubeready_wait', tool)];
}
