import { causeId } from '../diagnosis/cause.ts';
import type { Row } from './tracking/resource-table.ts';

/** What stood behind each fault during a deploy, which may take its faults away by a rollback or by deleting a hook. */
export class EarlierRows {
  readonly #byCause = new Map<string, { row: Row; hasLogs: boolean }>();

  note(rows: Row[]): void {
    for (const { resource, seen } of rows) {
      for (const cause of resource?.causes.filter(({ blocking }) => blocking) ?? []) {
        const [id, hasLogs] = [causeId(cause), cause.logs !== undefined];
        if (hasLogs || !this.#byCause.get(id)?.hasLogs) this.#byCause.set(id, { row: { resource, seen }, hasLogs });
      }
    }
  }

  get rows(): Row[] {
    return [...this.#byCause.values()].map(({ row }) => row);
  }
}
