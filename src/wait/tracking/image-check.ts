import { causeOf } from '../../diagnosis/cause.ts';
import { usesImage, usesRepository } from '../../readiness/image.ts';
import { wantsDeletion } from '../../readiness/judge.ts';
import type { ResourceTable, Row } from './resource-table.ts';
import type { TrackedTarget } from './tracked-target.ts';

/** Whether nothing among the targets runs an image, and no resource already says so or may yet come to run it. */
function isUnused(image: string, targets: TrackedTarget[]): boolean {
  return !targets.some(
    ({ members, rows }) =>
      members.some(({ row: { resource }, object }) => {
        if (!resource || !object) return false;
        return usesImage(object, image) || (resource.state !== 'ready' && usesRepository(object, image));
      }) || rows.some(({ resource }) => resource?.state === 'missing'),
  );
}

/** Holds a wait back while an image that it asks for is in none of its targets. */
export class ImageCheck {
  readonly #table: ResourceTable;
  readonly #rows = new Map<string, Row>();

  constructor(table: ResourceTable) {
    this.#table = table;
  }

  get rows(): Row[] {
    return [...this.#rows.values()];
  }

  update(targets: TrackedTarget[]): void {
    const asking = targets.filter(({ target }) => target.images.length > 0 && !wantsDeletion(target.goals));
    const images = new Set(asking.flatMap(({ target }) => target.images));
    for (const image of new Set([...images, ...this.#rows.keys()])) {
      const row = this.#rows.get(image) ?? {};
      this.#rows.set(image, row);
      const own = asking.filter(({ target }) => target.images.includes(image));
      if (!images.has(image) || !isUnused(image, own)) this.#table.withdraw(row);
      else if (!row.resource) this.#publish(row, image);
    }
  }

  #publish(row: Row, image: string): void {
    const ref = { group: '', kind: 'Image', name: image };
    this.#table.publish(row, {
      id: `Image//${image}`,
      ref,
      apiVersion: '',
      kind: ref.kind,
      name: image,
      state: 'missing',
      summary: 'nothing runs it',
      causes: [{ ...causeOf(ref, { type: 'ImageNotUsed', image }), places: [] }],
      notes: [],
    });
  }
}
