import { findType, wellKnownTypes, type KindName, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupOf, type KubeObject } from '../../kubernetes/object.ts';
import { found, pending, unreadable, type Read } from '../../kubernetes/read.ts';
import { messageOf } from '../../text/words.ts';
import type { Served } from '../discovery.ts';
import { Topics, type Reader } from '../reader.ts';
import type { Mapping, Need } from '../store.ts';
import { Demand } from './demand.ts';
import type { Link } from './link.ts';
import { ReadLoop } from './read-loop.ts';
import { categoryTypes, ownableTypes, unknownKind } from './served-kinds.ts';

export type Whereabouts = 'served' | 'moved' | 'gone';

// Discovery cannot be watched, and watching CRDs needs a permission that few users have.
const pollMs = 1_000;

type Discovery =
  | { is: 'pending' }
  | { is: 'unanswered'; why: string }
  /** `isEarly`: it may have come from a server that was starting. */
  | { is: 'answered'; served: Served; isEarly: boolean };

/** Tells which type a kind's name means. It asks the cluster only for kinds that are not well known. */
export class RestMapper {
  /** Those who wait for discovery to tell them more. */
  readonly demand = new Demand();
  readonly loop: ReadLoop;
  /** Kinds that were found in another group than the one stated. */
  readonly notes = new Set<string>();
  readonly #link: Link;
  readonly #inAnyGroup: boolean;
  readonly #topics = new Topics();
  /** A kind stays known once it was found, since a server that is starting leaves some out. */
  readonly #found = new Map<string, ResourceType>();
  #discovery: Discovery = { is: 'pending' };

  constructor(link: Link, inAnyGroup: boolean) {
    this.#link = link;
    this.#inAnyGroup = inAnyGroup;
    this.loop = new ReadLoop(link, (signal) => this.#read(signal));
  }

  mapping(name: KindName, need: Need, reader: Reader): Mapping {
    const discovery = this.#discovery;
    const served = discovery.is === 'answered' ? discovery.served.types : [];
    const key = `${name.kind} ${name.apiVersion}`;
    const type =
      this.#found.get(key) ??
      findType(wellKnownTypes, name) ??
      findType(served, name) ??
      (need === 'target' ? this.#inOtherGroup(name, served) : undefined);
    if (type) {
      this.#found.set(key, type);
      this.#topics.follow(key, reader);
      return { is: 'type', type };
    }
    const types = categoryTypes(served, name);
    if (types.length > 0) return { is: 'category', types };
    this.demand.add(need, reader);
    if (discovery.is !== 'answered') return discovery;
    const unknown = unknownKind(name, discovery.served);
    return discovery.isEarly ? { doubt: { because: 'starting' }, ...unknown } : unknown;
  }

  ownableTypes(owner: KubeObject, need: Need, reader: Reader): Read<ResourceType[]> {
    const discovery = this.#discovery;
    if (discovery.is === 'answered') return found(ownableTypes(discovery.served.types, owner));
    this.demand.add(need, reader);
    return discovery.is === 'unanswered' && need === 'evidence' ? unreadable(discovery.why) : pending;
  }

  #inOtherGroup({ kind, apiVersion }: KindName, served: ResourceType[]): ResourceType | undefined {
    const type = this.#inAnyGroup ? findType(served, { kind }) : undefined;
    if (type) this.notes.add(`${kind} is not in ${apiVersion}, so it was read from ${type.apiVersion}.`);
    return type;
  }

  /** What has become of a type whose path gives a 404. If it has moved to another version, so do its readers. */
  async locate({ apiVersion, kind }: ResourceType, signal: AbortSignal): Promise<Whereabouts> {
    const { types, unavailableGroups } = await this.#link.transport.discover({ signal, isEssential: true });
    const current = findType(types, { apiVersion, kind });
    if (current?.apiVersion === apiVersion || unavailableGroups.includes(groupOf(apiVersion))) return 'served';
    if (!current) return 'gone';
    for (const [key, type] of this.#found) {
      if (type.apiVersion !== apiVersion || type.kind !== kind) continue;
      this.#found.set(key, current);
      this.#topics.tell(key);
    }
    return 'moved';
  }

  /** Asks the cluster, if someone has begun to wait for that. */
  reconcile(): void {
    const isFirst = this.demand.need !== undefined && !this.loop.hasStarted;
    if (isFirst || (this.#link.follows && this.demand.isEssential && this.loop.isIdle)) this.loop.run();
  }

  goWithout(why: string): void {
    if (this.#discovery.is !== 'pending') return;
    this.#discovery = { is: 'unanswered', why };
    this.demand.tellAll();
  }

  async #read(signal: AbortSignal): Promise<void> {
    const { transport, outages, clock, follows } = this.#link;
    const served = await transport.discover({ signal, isEssential: true }).catch((error: unknown) => {
      signal.throwIfAborted();
      if (this.loop.lose() && this.demand.isEssential) this.#link.onLostEvents();
      this.goWithout(`Cannot read which kinds the cluster serves (${messageOf(error)})`);
      throw error;
    });
    signal.throwIfAborted();
    this.#discovery = { is: 'answered', served, isEarly: outages.mayBeStarting(clock.now()) };
    this.loop.recovered();
    this.demand.tellAll();
    if (follows) this.loop.plan(pollMs, () => this.demand.isEssential && this.loop.run());
  }
}
