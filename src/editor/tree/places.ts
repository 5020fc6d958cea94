import { Uri, window } from 'vscode';
import type { Location } from '../../input/location.ts';
import { rangeOf } from '../manifests/declared.ts';
import { placeOf } from '../manifests/texts.ts';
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
