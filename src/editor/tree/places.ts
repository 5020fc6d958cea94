import { Uri, window, type Command } from 'vscode';
import type { Location } from '../../input/location.ts';
import { rangeOf } from '../manifests/declared.ts';
import { placeOf } from '../manifests/texts.ts';
import type { Row } from './rows.ts';

const locationOf = ({ cause, resource }: Row): Location | undefined => cause?.location ?? resource?.location;

/** What a click on a row does, if the row has a line. */
export const clickOn = (row: Row): Command | undefined =>
  locationOf(row) && { title: 'Open Its Line', command: 'kubeready.openPlace', arguments: [row] };

/** Opens the line that set the value at fault, wherever edits have since moved it. */
export async function openPlace(row: Row): Promise<void> {
  const { wait, resource } = row;
  const location = locationOf(row);
  if (!wait || !resource || !location) return;
  const selection = placeOf({ wait, resource }, location)?.range ?? rangeOf({ ...location, endColumn: location.column });
  await window.showTextDocument(Uri.file(location.path), { selection, preserveFocus: true });
}
