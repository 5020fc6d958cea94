import { findType, wellKnownTypes, type KindName, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupOf } from '../../kubernetes/object.ts';
import { nearMatch, suggestion } from '../../text/near-match.ts';
import { discoverer, type Served } from '../discovery.ts';
import { Topics, type Reader } from '../reader.ts';
import { Need, type UnknownKind } from '../store.ts';
import { Feed, type FeedHost } from './feed.ts';

export type Whereabouts = 'served' | 'moved' | 'gone';

// Discovery cannot be watched, and watching CRDs needs a permission that few users have.
const pollMs = 1_000;

function unknownKind({ kind, apiVersion }: KindName, { types, unavailableGroups }: Served): UnknownKind {
  const [name = '', ...qualifier] = kind.toLowerCase().split('.');
  const group = apiVersion === undefined ? qualifier.join('.') : groupOf(apiVersion);
  const spelt = nearMatch(
    name,
    types.flatMap((type) => [type.kind.toLowerCase(), type.plural]),
  );
  const elsewhere = findType(types, { kind: name });
  const nearest = elsewhere
    ? `Did you mean "${elsewhere.kind}" of ${elsewhere.apiVersion}?`
    : spelt && suggestion(name, [spelt]);
  const isAnyGroup = apiVersion === undefined && !group;
  const down = unavailableGroups.filter((each) =>
    isAnyGroup ? !nearest : group === each || group.endsWith(`.${each}`),
  );
  return {
    hint: nearest,
    doubt: down.length > 0 ? `The API of ${[...new Set(down)].join(', ')} is unavailable.` : undefined,
  };
}

/** Tells which type a kind's name means. It asks the cluster only for kinds that are not well known. */
export class Kinds extends Feed {
  override need = Need.target;
  readonly #discover: ReturnType<typeof discoverer>;
  readonly #topics = new Topics();
  /** A kind stays known once it was found, since a server that is starting leaves some out. */
  readonly #found = new Map<string, ResourceType>();
  readonly #inAnyGroup: boolean;
  #served?: Served;
  #isAsked = false;
  /** Whether the last answer may have come from a server that was starting. */
  #isEarly = false;

  constructor(host: FeedHost, inAnyGroup: boolean) {
    super(host);
    this.#inAnyGroup = inAnyGroup;
    this.#discover = discoverer(host.client);
  }

  /** Whether a kind is being waited for. */
  get isWanted(): boolean {
    return this.#topics.isFollowed('unknown');
  }

  resolve(name: KindName, reader: Reader): ResourceType | UnknownKind | undefined {
    const key = `${name.kind} ${name.apiVersion}`;
    const type =
      this.#found.get(key) ??
      findType(wellKnownTypes, name) ??
      findType(this.#served?.types ?? [], name) ??
      this.#elsewhere(name);
    this.#topics.follow(type ? key : 'unknown', reader);
    if (type) this.#found.set(key, type);
    else if (!this.#isAsked) this.#ask();
    if (type || !this.#served) return type;
    const { hint, doubt } = unknownKind(name, this.#served);
    return { hint, doubt: doubt ?? (this.#isEarly ? 'The API server may still be starting.' : undefined) };
  }

  #elsewhere({ kind, apiVersion }: KindName): ResourceType | undefined {
    const type = this.#inAnyGroup ? findType(this.#served?.types ?? [], { kind }) : undefined;
    if (type) this.host.note(`${kind} is not in ${apiVersion}, so it was read from ${type.apiVersion}.`);
    return type;
  }

  /** What has become of a type whose path gives a 404. If it has moved to another version, so do its readers. */
  async locate({ apiVersion, kind }: ResourceType, signal: AbortSignal): Promise<Whereabouts> {
    const { types, unavailableGroups } = await this.#discover(signal);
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

  #ask(): void {
    this.#isAsked = true;
    this.isFresh = false;
    this.refresh();
  }

  protected override fail(error: unknown): void {
    this.lose();
    super.fail(error);
  }

  protected async read(signal: AbortSignal): Promise<void> {
    this.#served = await this.#discover(signal);
    this.#isEarly = this.wasJustAway;
    this.recovered();
    this.#topics.tell('unknown');
    if (this.host.follows) this.later(pollMs, () => (this.isWanted ? this.refresh() : (this.#isAsked = false)));
  }
}
