// The module kubeready.core.wait.
import { readWaitOptions } from '../definition/playbook-options.ts';
import { toResult } from '../report/result.ts';
import { textReport } from '../report/text.ts';
import { taskOptions } from '../wait/playbook.ts';
import { startWait } from '../wait/start.ts';
import { serve } from './module.ts';

serve({
  read: readWaitOptions,
  async run(query) {
    const snapshot = await (await startWait(query.definition, taskOptions(query))).done;
    return {
      ...toResult(snapshot, { objects: query.objects }),
      failed: snapshot.outcome !== 'ready',
      msg: textReport(snapshot),
      warnings: snapshot.warnings,
    };
  },
  fallback: { outcome: 'error', resources: [] },
});
