import * as v from 'valibot';
import { definitionSchema } from '../../definition/schema.ts';
import type { WaitRequest } from './request.ts';

/** What a workspace's storage holds: requests only, never what a cluster said. */
export interface Stored {
  /** The newest first. */
  recent: readonly WaitRequest[];
  monitors: readonly WaitRequest[];
}

const version = 1;

const requests = v.array(
  v.object({
    definition: definitionSchema,
    mode: v.picklist(['wait', 'query', 'monitor']),
    name: v.optional(v.string()),
    isSaved: v.optional(v.boolean()),
    folder: v.optional(v.string()),
    kubeconfig: v.optional(v.union([v.string(), v.array(v.string())])),
    kindInAnyGroup: v.optional(v.boolean()),
    notes: v.optional(v.array(v.string())),
  }),
);
const format = v.object({ version: v.literal(version), recent: requests, monitors: requests });

/** What a later version wrote is left unread, rather than misread. */
export function fromStorage(value: unknown): Stored {
  const { success, output } = v.safeParse(format, value);
  return success ? { recent: output.recent, monitors: output.monitors } : { recent: [], monitors: [] };
}

export const toStorage = (stored: Stored) => ({ version, ...stored });
