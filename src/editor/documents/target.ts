import { window } from 'vscode';
import type { KubeObject } from '../../kubernetes/object.ts';
import { refTo, type ObjectRef } from '../../kubernetes/ref.ts';
import type { BrowseOptions } from '../../wait/browse.ts';
import type { LocatedCause, Resource } from '../../wait/snapshot.ts';
import { viewId, type Row } from '../tree/rows.ts';
import type { Wait } from '../waits/wait.ts';
import type { Shelf } from './shelf.ts';

/** The object of the row on which a command was run, and the means to read and show it. */
export interface Target {
  wait: Wait;
  ref: ObjectRef;
  object?: KubeObject;
  resource?: Resource;
  cause?: LocatedCause;
  read: BrowseOptions;
  shelf: Shelf;
}

export function targetOf(
  { wait, resource, cause, dependent }: Row,
  read: BrowseOptions,
  shelf: Shelf,
): Target | undefined {
  const ref = dependent ? refTo(dependent) : resource?.ref;
  return wait && ref && { wait, ref, object: dependent ?? resource?.object, resource, cause, read, shelf };
}

/** Shows in the view that something is being read. */
export const reading = <T>(read: () => Promise<T>) => window.withProgress({ location: { viewId } }, read);
