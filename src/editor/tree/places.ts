import { commands, Uri, window } from 'vscode';
import type { Location } from '../../input/location.ts';
import { rangeOf } from '../manifests/declared.ts';
import { hasQuickFix } from '../manifests/quick-fixes.ts';
import { placeOf } from '../manifests/texts.ts';
import type { Waits } from '../waits/waits.ts';
import type { Row, Subject } from './rows.ts';

const locationOf = ({ cause, resource }: Subject): Location | undefined => cause?.location ?? resource?.location;

/** What a click on a row does, if the row has a line. */
export const clickOn = (subject: Subject) => locationOf(subject) !== undefined && 'openPlace';

/** Opens the line that set the value at fault, wherever edits have since moved it. */
export async function openPlace(row: Row): Promise<void> {
  const { wait, resource } = row;
  const location = locationOf(row);
  if (!wait || !resource || !location) return;
  const selection =
    placeOf({ wait, resource }, location)?.range ?? rangeOf({ ...location, endColumn: location.column });
  await window.showTextDocument(Uri.file(location.path), { selection, preserveFocus: true });
}

/** Opens the line with its Quick Fix on offer, or without if it has none. */
export async function offerFix(row: Row, waits: Waits): Promise<void> {
  const { wait, resource } = row;
  const location = locationOf(row);
  const place = wait && resource && location && placeOf({ wait, resource }, location);
  if (!place || !hasQuickFix(waits, place)) return openPlace(row);
  await window.showTextDocument(place.uri, { selection: place.range });
  await commands.executeCommand('editor.action.quickFix');
}
