import { parseDump } from '../../src/definition/dump.ts';
import { textReport } from '../../src/report/text.ts';
import { inspect } from '../../src/wait/inspect.ts';

/** With a namespace, and its name for a uid. */
export const placed = (each) => ({
  ...each,
  metadata: { namespace: 'shop', uid: each.metadata.name, ...JSON.parse(JSON.stringify(each.metadata)) },
});

export const judged = (objects, definition = {}, options = {}) =>
  inspect(parseDump(JSON.stringify({ kind: 'List', items: objects }), 'dump'), definition, options);

export const reportOn = async (objects, definition) => textReport(await judged(objects.map(placed), definition));
