import { EventEmitter, version, window, type TreeView, type ViewBadge } from 'vscode';
import { Drawn } from './drawn.ts';
import { viewId, type Row } from './rows.ts';

/**
 * The editor holds on to each row that has had children until the root is redrawn, and to a little of every row until
 * the view is disposed. A monitor draws rows for days, so after this many the editor is made to let go.
 */
const rowsPerSweep = 2_000;

const [major = 0, minor = 0] = version.split('.').map(Number);
/** In older editors, disposing a view also takes down the one that has replaced it. */
const canReplaceView = major > 1 || minor >= 114;

/** The editor's tree view, on which rows can be drawn without end. */
export class Surface {
  readonly #changes = new EventEmitter<Row[] | undefined>();
  readonly #roots: () => Row[];
  #view: TreeView<Row>;
  readonly #drawn = new Drawn();
  #count = 0;

  constructor(roots: () => Row[]) {
    this.#roots = roots;
    this.#view = this.#open();
  }

  get isVisible(): boolean {
    return this.#view.visible;
  }

  /** Without `rows` it redraws the root. The editor then forgets every row for a moment, and a click in it is lost. */
  draw(rows: Row[] | undefined, badge: ViewBadge | undefined): void {
    const old = this.#view;
    old.badge = badge;
    if (this.#count < rowsPerSweep) {
      // Looking beneath a row may read the cluster, which a hidden view is not worth.
      const outdated = old.visible ? rows?.flatMap((row) => this.#drawn.outdated(row)) : rows;
      return outdated?.length === 0 ? undefined : this.#changes.fire(outdated);
    }
    this.#count = 0;
    if (!canReplaceView) return this.#changes.fire(undefined);
    // Opened before the old one closes, it keeps the focus, the selection and the folding.
    this.#view = this.#open();
    this.#view.badge = badge;
    old.dispose();
  }

  dispose(): void {
    this.#view.dispose();
    this.#changes.dispose();
  }

  #open(): TreeView<Row> {
    const view = window.createTreeView<Row>(viewId, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.#changes.event,
        getChildren: (row) => (row ? this.#drawn.children(row) : this.#roots()),
        getTreeItem: (row) => {
          this.#count++;
          return this.#drawn.item(row);
        },
      },
    });
    view.onDidCollapseElement(({ element }) => this.#drawn.forget(element));
    return view;
  }
}
