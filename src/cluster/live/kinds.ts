import { findType, wellKnownTypes, type KindName, type ResourceType } from '../../kubernetes/kinds.ts';
import { groupOf } from '../../kubernetes/object.ts';
import { nearMatch, suggestion } from '../../text/near-match.ts';
import { discoverer, type Served } from '../discovery.ts';
import { Topics, type Reader } from '../reader.ts';
import { Need, type UnknownKind } from '../store.ts';
import { Feed, type FeedHost } from './feed.ts';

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
  #isDoubted = false;

  constructor(host: FeedHost, inAnyGroup: boolean) {
    super(host);
    this.#inAnyGroup = inAnyGroup;
    this.#discover = discoverer(host.client);
  }

  /** Whether a kind is being waited for. */
  get isWanted(): boolean {
    return this.#isDoubted || this.#topics.isFollowed('unknown');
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
    return type ?? (this.#served && unknownKind(name, this.#served));
  }

  #elsewhere({ kind, apiVersion }: KindName): ResourceType | undefined {
    const type = this.#inAnyGroup ? findType(this.#served?.types ?? [], { kind }) : undefined;
    if (type) this.host.note(`${kind} is not in ${apiVersion}, so it was read from ${type.apiVersion}.`);
    return type;
  }

  /** A kind's path gave a 404, so it may now be served at another version. */
  doubt(): void {
    this.#isDoubted = true;
    if (!this.#isAsked) this.#ask();
  }

  #ask(): void {
    this.#isAsked = true;
    this.isFresh = false;
    this.refresh();
  }

  protected async read(signal: AbortSignal): Promise<void> {
    const served = (this.#served = await this.#discover(signal));
    this.recovered();
    for (const [key, { apiVersion, kind }] of this.#isDoubted ? this.#found : []) {
      const current = findType(served.types, { apiVersion, kind });
      if (!current || current.apiVersion === apiVersion) continue;
      this.#found.set(key, current);
      this.#topics.tell(key);
    }
    this.#isDoubted = false;
    this.#topics.tell('unknown');
    if (this.host.follows) this.later(pollMs, () => (this.isWanted ? this.refresh() : (this.#isAsked = false)));
  }
}
