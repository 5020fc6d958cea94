import { resolveAccess, type Access } from '../../cluster/access/access.ts';
import type { Definition, TargetDefinition } from '../../definition/schema.ts';
import type { ResourceType } from '../../kubernetes/kinds.ts';
import type { Metadata } from '../../kubernetes/object.ts';
import { listKinds, listNames, type BrowseOptions } from '../../wait/browse.ts';
import { accessSettings } from '../settings.ts';
import type { WaitRequest } from '../waits/request.ts';

/** What picking a choice does. It gives the wait to start, a step back, or nothing if the user gave up. */
export type Step = () => Answer | Promise<Answer>;
export type Answer = WaitRequest | 'back' | undefined;

export type Options = Pick<
  Definition,
  'context' | 'namespace' | 'allNamespaces' | 'for' | 'timeout' | 'image' | 'match'
>;

/** A wait that the user is putting together. */
export class Draft {
  readonly mode: 'wait' | 'monitor';
  readonly title: string;
  readonly read: BrowseOptions;
  /** Only what the user has changed, so that the rest keeps following the defaults. */
  options: Options = {};
  readonly #kinds = new Map<string, Promise<ResourceType[]>>();

  constructor(mode: 'wait' | 'monitor', read: BrowseOptions) {
    this.mode = mode;
    this.title = mode === 'wait' ? 'Wait for resources ready' : 'Monitor resources';
    this.read = read;
  }

  access(): Access {
    return resolveAccess(this.options.context, accessSettings());
  }

  /** Absent for all namespaces. */
  namespace(): string | undefined {
    return this.options.allNamespaces ? undefined : (this.options.namespace ?? this.access().namespace);
  }

  /** Asked once for each context, so that coming back to the first step does not repeat a login that failed. */
  kinds(): Promise<ResourceType[]> {
    const access = this.access();
    if (!this.#kinds.has(access.context)) this.#kinds.set(access.context, listKinds(access, this.read));
    return this.#kinds.get(access.context)!;
  }

  /** Calls `onFound` with all that have arrived so far. */
  async names(type: ResourceType, namespace: string | undefined, onFound: (all: Metadata[]) => void): Promise<void> {
    let all: Metadata[] = [];
    await listNames(this.access(), type, namespace, this.read, (page) => onFound((all = [...all, ...page])));
  }

  /** `base`, with the options that the user has changed. */
  request(base: Omit<WaitRequest, 'mode'>): WaitRequest {
    const { namespace, allNamespaces, ...rest } = base.definition;
    const isMoved = this.options.namespace ?? this.options.allNamespaces;
    const place = isMoved ? {} : { ...(namespace && { namespace }), ...(allNamespaces && { allNamespaces }) };
    const isSaved = base.isSaved && Object.keys(this.options).length === 0;
    const definition = { ...place, ...rest, ...this.options };
    // A reason belongs to the goal that it was written for.
    if (this.options.for && this.options.for !== rest.for) delete definition.reason;
    return { ...base, isSaved, mode: this.mode, definition };
  }

  start(base: Omit<WaitRequest, 'mode'>): Step {
    return () => this.request(base);
  }

  startOn(...targets: TargetDefinition[]): Step {
    return this.start({ definition: { targets } });
  }
}
