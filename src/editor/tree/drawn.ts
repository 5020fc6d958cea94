// The editor forgets the rows beneath one that is redrawn, and a click on them is lost until it has asked for them
// again. So of a wait that has changed, only the rows that look different are redrawn.
import type { TreeItem } from 'vscode';
import type { Row } from './rows.ts';

interface Drawing {
  looks: string;
  /** Absent unless the editor has them. */
  children?: Row[];
}

const looksOf = (item: TreeItem) => JSON.stringify({ ...item, command: item.command?.command });

/** What the editor has of each row. */
export class Drawn {
  readonly #drawings = new WeakMap<Row, Drawing>();

  item(row: Row): TreeItem {
    const item = row.item();
    this.#drawings.set(row, { looks: looksOf(item) });
    return item;
  }

  children(row: Row): Row[] | undefined {
    const children = row.content().children?.();
    const drawing = this.#drawings.get(row);
    if (drawing) drawing.children = children;
    return children;
  }

  /** Has the row redrawn at the next change, whatever that is. */
  forget(row: Row): void {
    this.#drawings.delete(row);
  }

  /** The topmost rows at or beneath `row` that must be redrawn. The others are brought up to date where they are. */
  outdated(row: Row): Row[] {
    const { looks, children } = this.#drawings.get(row) ?? {};
    if (looks !== looksOf(row.item())) return [row];
    if (!children) return [];
    const latest = row.content().children?.() ?? [];
    if (latest.length !== children.length || latest.some(({ id }, index) => id !== children[index]!.id)) return [row];
    return children.flatMap((child, index) => this.outdated(child.become(latest[index]!)));
  }
}
