export interface ImageName {
  /** With its registry, unless that is Docker Hub. */
  repository: string;
  tag?: string;
  digest?: string;
}

/** Reads `[registry/]name[:tag][@digest]`. */
export function parseImage(image: string): ImageName {
  const [name = '', digest] = image.split('@');
  const colon = name.lastIndexOf(':');
  const hasTag = colon > name.lastIndexOf('/');
  const repository = (hasTag ? name.slice(0, colon) : name).replace(/^(?:(?:index\.)?docker\.io\/)?(?:library\/)?/, '');
  return { repository, tag: hasTag ? name.slice(colon + 1) : undefined, digest };
}

/** Whether `full` is the repository `short`, as it is or behind a registry. Skaffold flattens it: `registry/gcr_io_web`. */
export const isRepository = ({ repository: short }: ImageName, { repository: full }: ImageName) =>
  full === short || full.endsWith(`/${short}`) || full.endsWith(`/${short.replace(/[/.:]/g, '_')}`);

/** Whether `full` has the tag and digest that `short` gives. A digest that has taken the tag's place may be any tag. */
export function mayBeVersion(short: ImageName, full: ImageName): boolean {
  if (short.digest) return short.digest === full.digest;
  return !short.tag || short.tag === (full.tag ?? (full.digest ? short.tag : 'latest'));
}
