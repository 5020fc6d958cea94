import type { Definition, Options, Result } from '../index.ts';
import { toProgress, toResult } from '../report/result.ts';
import type { Snapshot } from '../wait/snapshot.ts';
import { lastSnapshot } from './waits/outcome.ts';
import type { Waits } from './waits/waits.ts';

export type ApiOptions = Pick<Options, 'signal' | 'onUpdate' | 'objects'>;

/** As the library's `wait` and `query`, with the user's settings. The waits show in the tree and the status bar. */
export interface ApiV1 {
  version: 1;
  wait(definition: Definition, options?: ApiOptions): Promise<Result>;
  query(definition: Definition, options?: ApiOptions): Promise<Result>;
}

/** What the extension exports. A version keeps its meaning for as long as it is served. */
export interface KubeReady {
  getApi(version: 1): ApiV1;
}

export function createApi(waits: Waits): KubeReady {
  async function run(mode: 'wait' | 'query', definition: Definition, options?: ApiOptions) {
    const { signal, onUpdate, objects } = options ?? {};
    // What a caller's listener throws is no reason to end a wait that the user can see.
    const tell = (snapshot: Snapshot) => queueMicrotask(() => onUpdate?.(toProgress(snapshot, { objects })));
    const wait = await waits.start({ definition, mode }, { signal, onUpdate: tell, isQuiet: true });
    return toResult(await lastSnapshot(wait), { objects });
  }
  return {
    getApi(version: unknown) {
      if (version !== 1) throw new Error(`Kube Ready has no API of version ${String(version)}. It has version 1.`);
      return { version, wait: run.bind(null, 'wait'), query: run.bind(null, 'query') };
    },
  };
}
