import { LanguageModelTextPart, LanguageModelToolResult, lm, type Disposable, type LanguageModelTool } from 'vscode';
import type { Definition } from '../definition/schema.ts';
import { InputError, ProgramRefused } from '../input/error.ts';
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
      const controller = new AbortController();
      const listener = token.onCancellationRequested(() => controller.abort());
      try {
        // The tool only reads, and a kustomization can fetch from anywhere.
        const caller = { signal: controller.signal, isQuiet: true, mayRunPrograms: false };
        const wait = await waits.start({ definition, mode: 'wait' }, caller);
        const report = shortened(textReport(await lastSnapshot(wait)), longestReport);
        return new LanguageModelToolResult([new LanguageModelTextPart(report)]);
      } catch (error) {
        if (!(error instanceof ProgramRefused)) throw error;
        throw new InputError('This tool runs no program, so it takes no kustomization. Name its resources instead.');
      } finally {
        listener.dispose();
      }
    },
  };
  return [lm.registerTool('kubeready_wait', tool)];
}
