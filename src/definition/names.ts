import { InputError } from '../input/error.ts';
import { findType, type ResourceType } from '../kubernetes/kinds.ts';

/** The API server's rule for every name: it must be safe as one segment of a path. */
export const isValidName = (name: string) =>
  /^[^/%\p{Cc}]{1,512}$/u.test(name) && name !== '.' && name !== '..' && name === name.trim();

export const isValidNamespace = (name: string) => /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name);

export const isValidKind = (kind: string) => /^[a-z][-a-z0-9]*(\.[-a-z0-9]*)*$/i.test(kind);

export function checkedNamespace(name: string): string {
  if (isValidNamespace(name)) return name;
  throw new InputError(`Bad namespace "${name}": it must be lower-case letters, digits and hyphens.`);
}

export function checkedName(name: string): string {
  if (isValidName(name)) return name;
  throw new InputError(`Bad name "${name}": it cannot be empty, "." or "..", or hold "/", "%" or a control character.`);
}

/** Reads `NAME:TAG` or `NAME@DIGEST`. A name alone would be met by any version. */
export function checkedImage(image: string): string {
  const name = String.raw`([\w.-]+:\d+/)?\w[\w.-]*(/[\w.-]+)*`;
  const [tag, digest] = [String.raw`:\w[\w.-]{0,127}`, String.raw`@[a-z][a-z\d]*:[\da-f]{32,}`];
  if (new RegExp(`^${name}(${tag}(${digest})?|${digest})$`).test(image)) return image;
  throw new InputError(`Bad image "${image}": write NAME:TAG, such as web:1.2, or NAME@DIGEST.`);
}

/** Reads `KIND[,KIND]`. */
export function parseKinds(text: string): string[] {
  const kinds = text.split(',');
  if (kinds.every(isValidKind)) return kinds;
  throw new InputError(`Bad kind "${text}": write it like deployment, deploy or deployments.apps.`);
}

export interface Reference {
  kind: string;
  name?: string;
}

/** Reads `KIND` or `KIND/NAME`. */
export function parseReference(text: string): Reference {
  const [kind = '', name, ...rest] = text.split('/');
  if (!kind || name === '' || rest.length > 0) throw new InputError(`Bad target "${text}": write KIND or KIND/NAME.`);
  parseKinds(kind);
  return name === undefined ? { kind } : { kind, name: checkedName(name) };
}

/** Keys that take several values also take one. */
export const asList = (value: string | string[] | undefined) => (value === undefined ? [] : [value].flat());

/** Whether a reference means this object of this type. */
export const refersTo = ({ kind, name }: Reference, type: ResourceType, objectName: string | undefined) =>
  (name === undefined || name === objectName) && findType([type], { kind }) !== undefined;
