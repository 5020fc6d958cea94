import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '../../cluster/client.ts';
import { statusOf } from '../../cluster/errors.ts';
import { streamLog } from '../../cluster/log-stream.ts';
import type { ContainerStatus, Pod } from '../../kubernetes/api.ts';
import { count, text } from '../../kubernetes/fields.ts';
import { messageOf } from '../../text/words.ts';
import type { LogRedaction } from './log-redaction.ts';

type News =
  | { type: 'lines'; lines: string[] }
  | { type: 'waiting'; reason: string }
  | { type: 'exited'; exitCode: number }
  | { type: 'restarted' | 'withheld' | 'forbidden' | 'notServed' }
  | { type: 'unreadable'; why: string };

export type ContainerNews = News & { pod: string; container: string };

const retryMs = 1_000;
/** Lines gather for this long, which keeps a flood from freezing whoever shows it. */
const batchMs = 50;

/** Equal for as long as a container stays in one run and one state. */
const stateKey = ({ restartCount, state = {} }: ContainerStatus) =>
  [restartCount, Object.keys(state), state.waiting?.reason].join();

/** One container, through all its runs. The stamp of its last line lets each read go on where the last one ended. */
export class FollowedContainer {
  readonly #client: Client;
  readonly #redaction: LogRedaction;
  readonly #onNews: (news: ContainerNews) => void;
  #stamp?: string;
  #restarts?: number;
  #isReading = false;
  /** The state in which there was nothing more to read. */
  #settledIn?: string;
  #lastRemark = '';

  constructor(client: Client, redaction: LogRedaction, onNews: (news: ContainerNews) => void) {
    this.#client = client;
    this.#redaction = redaction;
    this.#onNews = onNews;
  }

  hasMore(status: ContainerStatus): boolean {
    return !this.#isReading && this.#settledIn !== stateKey(status);
  }

  /** Reads until the run or the connection ends. Never rejects. */
  async read(pod: Pod, status: ContainerStatus): Promise<void> {
    this.#isReading = true;
    const isSettled = await this.#catchUp(pod, status).catch((error) => this.#failed(pod, status, error));
    if (isSettled) this.#settledIn = stateKey(status);
    else await sleep(retryMs, undefined, { signal: this.#client.signal }).catch(() => {});
    this.#isReading = false;
  }

  async #catchUp(pod: Pod, status: ContainerStatus): Promise<boolean> {
    const { running, waiting, terminated } = status.state ?? {};
    const restarts = count(status.restartCount);
    if (restarts > (this.#restarts ?? restarts)) {
      // A run may have begun and ended between two reads. Its log is gone once its container has been removed.
      await this.#stream(pod, status, true).catch(() => {});
      this.#tell(pod, status, { type: 'restarted' });
    }
    this.#restarts = restarts;
    const ended = terminated ?? (waiting && status.lastState?.terminated);
    const isWithheld = (running ?? ended) !== undefined && !(await this.#stream(pod, status, false));
    if (isWithheld) this.#tell(pod, status, { type: 'withheld' });
    else if (ended) this.#tell(pod, status, { type: 'exited', exitCode: count(ended.exitCode) });
    else if (waiting) this.#tell(pod, status, { type: 'waiting', reason: text(waiting.reason) });
    return isWithheld || !running;
  }

  /** Whether to give up until the container's state changes. */
  #failed(pod: Pod, status: ContainerStatus, error: unknown): boolean {
    const code = statusOf(error);
    // These come while the Pod's status is behind what has become of its container.
    if (code === 400 || code === 404) return !status.state?.running;
    const type = code === 403 ? 'forbidden' : code === 204 ? 'notServed' : undefined;
    this.#tell(pod, status, type ? { type } : { type: 'unreadable', why: messageOf(error) });
    return type !== undefined;
  }

  /** False if the log may not be shown. */
  async #stream(pod: Pod, status: ContainerStatus, previous: boolean): Promise<boolean> {
    const redact = this.#redaction.forLogOf(pod);
    const { namespace = '', name } = pod.metadata;
    const run = { namespace, pod: name, name: text(status.name), previous };
    for await (const batch of streamLog(this.#client, run, this.#stamp)) {
      if (batch.length === 0) continue;
      const lines = await redact(batch.map((line) => line.text));
      if (!lines) return false;
      this.#stamp = batch.reduce((latest, { stamp }) => (stamp > latest ? stamp : latest), this.#stamp ?? '');
      this.#tell(pod, status, { type: 'lines', lines });
      await sleep(batchMs);
    }
    return true;
  }

  /** A remark is not repeated until something else has been told. */
  #tell(pod: Pod, status: ContainerStatus, news: News): void {
    const remark = news.type === 'lines' ? '' : JSON.stringify(news);
    if (!remark || remark !== this.#lastRemark)
      this.#onNews({ ...news, pod: pod.metadata.name, container: text(status.name) });
    this.#lastRemark = remark;
  }
}
