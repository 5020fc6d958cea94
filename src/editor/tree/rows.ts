import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, type TreeItem } from 'vscode';
import type { KubeObject } from '../../kubernetes/object.ts';
import type { LocatedCause, Resource } from '../../wait/snapshot.ts';
import type { Look } from '../icons.ts';
import { inert, inertLines } from '../inert.ts';
import type { WaitRequest } from '../waits/request.ts';
import type { Wait } from '../waits/wait.ts';

export const viewId = 'kubeready.waits';

const fullRow = 26;

/** What a row shows. Its text may come from the cluster. */
export interface Content {
  label: string;
  /** What is shown in place of a label that the side bar would cut in the wrong place. */
  shortLabel?: string;
  description?: string;
  /** What is shown in place of a description whose first words the icon already tells. */
  shortDescription?: string;
  tooltip?: (string | undefined)[];
  look: Look;
  /** The words that the `when` clauses of menus look for. */
  tags?: (string | false | undefined)[];
  /** The command that a click runs on the row, without `kubeready.`. */
  onClick?: string | false;
  children?: () => Row[];
  isFolded?: boolean;
}

export interface Subject {
  wait?: Wait;
  resource?: Resource;
  cause?: LocatedCause;
  /** A Pod or another dependent, which is no resource of the wait. Nothing in it is hidden. */
  dependent?: KubeObject;
  paused?: WaitRequest;
}

/** A row of the tree, and what its commands act on. The editor keeps its selection and folding by `id`. */
export class Row implements Subject {
  readonly id: string;
  readonly content: () => Content;
  declare readonly wait?: Wait;
  declare readonly resource?: Resource;
  declare readonly cause?: LocatedCause;
  declare readonly dependent?: KubeObject;
  declare readonly paused?: WaitRequest;

  constructor(id: string, subject: Subject, content: () => Content) {
    this.id = id;
    this.content = content;
    Object.assign(this, subject);
  }

  /** Takes on a later version of the same row, so that a command gets what is current. */
  become(later: Row): this {
    return Object.assign(this, later);
  }

  item(): TreeItem {
    const content = this.content();
    const { label, shortLabel = label, description = '', tooltip = [label] } = content;
    const { look, tags = [], onClick, children, isFolded } = content;
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    return {
      // A row that is to open must be a new one to the editor, or it would stay closed.
      id: children && !isFolded ? `${this.id}/` : this.id,
      label: inert(shortLabel),
      // With no room left for a description, its ellipsis would eat the end of the label.
      description:
        content.shortLabel && shortLabel.length > fullRow ? '' : inert(content.shortDescription ?? description),
      tooltip: inertLines(tooltip),
      accessibilityInformation: { label: inert(description ? `${label}, ${description}` : label) },
      iconPath: new ThemeIcon(look.icon, look.colour ? new ThemeColor(look.colour) : undefined),
      contextValue: tags.filter(Boolean).join(' '),
      command: onClick ? { title: '', command: `kubeready.${onClick}`, arguments: [this] } : undefined,
      collapsibleState: !children ? None : isFolded ? Collapsed : Expanded,
    };
  }
}

/** A row of text that nothing acts on. */
export const remarkRow = (id: string, look: Look, label: string) => new Row(id, {}, () => ({ label, look }));

/** The first of some rows, and a count of the rest. */
export function capped<T>(id: string, all: readonly T[], most: number, rowOf: (each: T) => Row, what = ''): Row[] {
  const rows = all.slice(0, most).map(rowOf);
  const more = `${all.length - most} more ${what}`.trimEnd();
  return all.length > most ? [...rows, remarkRow(`${id}/more ${what}`, { icon: 'ellipsis' }, more)] : rows;
}
