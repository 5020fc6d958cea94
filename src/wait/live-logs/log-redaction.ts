import type { Client } from '../../cluster/client.ts';
import { statusOf } from '../../cluster/errors.ts';
import { getObject } from '../../cluster/requests.ts';
import { quotingFor } from '../../diagnosis/logs/quoting.ts';
import type { Pod } from '../../kubernetes/api.ts';
import { wellKnownType } from '../../kubernetes/kinds.ts';
import type { KubeObject } from '../../kubernetes/object.ts';
import { absent, found, unreadable, type Read } from '../../kubernetes/read.ts';
import { secretsGivenTo } from '../../kubernetes/secrets.ts';
import { Redactor } from '../../text/redactor.ts';

/** A mounted Secret changes under a running container, though the kubelet takes longer than this to do so. */
const rereadMs = 2_000;
const mostContext = 200;

/** The lines that the next ones may go on from: a key that has begun, or a name whose value is yet to come. */
function contextOf(lines: string[]): string[] {
  const mark = lines.findLastIndex((line) => /-----(BEGIN|END) /.test(line));
  const isOpen = mark >= 0 && !lines[mark]!.includes('-----END ') && lines.length - mark < mostContext;
  return lines.slice(isOpen ? mark : -2);
}

/** Hides credentials in logs that arrive bit by bit. It remembers every value that the Pods' Secrets have had meanwhile. */
export class LogRedaction {
  readonly #client: Client;
  readonly #mayShowUnread: (secrets: string[]) => Promise<boolean>;
  readonly #redactor = new Redactor();
  readonly #reads = new Map<string, { at: number; read: Promise<Read<KubeObject>> }>();
  readonly #consents = new Map<string, Promise<boolean>>();

  constructor(client: Client, mayShowUnread: (secrets: string[]) => Promise<boolean>) {
    this.#client = client;
    this.#mayShowUnread = mayShowUnread;
  }

  /** Redacts the batches of one run of a container, in their order. It gives nothing if they may not be shown. */
  forLogOf(pod: Pod): (lines: string[]) => Promise<string[] | undefined> {
    const names = [...secretsGivenTo(pod.spec).keys()];
    // A run that has just begun may have been given values that were written a moment ago.
    const beganAt = Date.now();
    let context: string[] = [];
    return async (lines) => {
      const since = Math.max(beganAt, Date.now() - rereadMs);
      const reads = await Promise.all(names.map((name) => this.#secret(pod.metadata.namespace, name, since)));
      const lookup = { get: (_: string, __: unknown, name: string) => reads[names.indexOf(name)]! };
      const { withheldFor, output } = quotingFor(pod, { lookup, redactor: this.#redactor, revealSecrets: false });
      if (withheldFor && !(await this.#consent(withheldFor.name))) return undefined;
      const all = [...context, ...lines];
      context = contextOf(all);
      const log = all.join('\n');
      return (withheldFor ? this.#redactor.redactWarily(log) : output(log)).split('\n').slice(-lines.length);
    };
  }

  #secret(namespace: string | undefined, name: string, since: number): Promise<Read<KubeObject>> {
    const known = this.#reads.get(name);
    if (known && known.at >= since) return known.read;
    const read = getObject(this.#client, { type: wellKnownType('Secret'), namespace }, name, this.#client.signal).then(
      (secret) => (secret ? found(secret) : absent),
      (error: unknown) => {
        if (statusOf(error) !== 403) throw error;
        return unreadable('No permission to get it');
      },
    );
    this.#reads.set(name, { at: Date.now(), read });
    return read;
  }

  #consent(secret: string): Promise<boolean> {
    if (!this.#consents.has(secret)) this.#consents.set(secret, this.#mayShowUnread([secret]));
    return this.#consents.get(secret)!;
  }
}
