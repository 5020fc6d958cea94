import { EventEmitter, Uri, workspace, type Disposable } from 'vscode';
import type { ObjectRef } from '../../kubernetes/ref.ts';
import { inert } from '../inert.ts';
import type { Wait } from '../waits/wait.ts';

const scheme = 'kubeready';

/** Read-only documents, whose text is kept in memory for as long as they are open. */
export class Shelf {
  readonly #texts = new Map<string, string>();
  readonly #changes = new EventEmitter<Uri>();
  readonly #disposables: Disposable[] = [
    this.#changes,
    workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: this.#changes.event,
      // A tab that outlived its window must not reach for the cluster by itself.
      provideTextDocumentContent: (uri) =>
        this.#texts.get(String(uri)) ?? '# Open this again from the Kube Ready view.',
    }),
    workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.#texts.delete(String(uri))),
  ];

  /** `name` is that of the tab. */
  put({ access }: Wait, { namespace = 'cluster' }: Pick<ObjectRef, 'namespace'>, name: string, text: string): Uri {
    const uri = Uri.from({ scheme, path: inert(`/${access.context}/${namespace}/${name}`).replace(/^\/+/, '/') });
    this.#texts.set(String(uri), text);
    this.#changes.fire(uri);
    return uri;
  }

  dispose(): void {
    for (const each of this.#disposables) each.dispose();
  }
}
