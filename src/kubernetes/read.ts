/** The answer to a read. Only `absent` says that something is not there. */
export type Read<T> =
  { is: 'found'; value: T } | { is: 'absent' } | { is: 'unreadable'; why: string } | { is: 'pending' };

/** A read that has no value. */
export type Unfound = Exclude<Read<unknown>, { is: 'found' }>;

export const found = <T>(value: T): Read<T> => ({ is: 'found', value });
export const absent: Unfound = { is: 'absent' };
export const pending: Unfound = { is: 'pending' };
/** `why` is the start of a sentence: `No permission to list nodes`. */
export const unreadable = (why: string): Unfound => ({ is: 'unreadable', why });

export const mapRead = <T, U>(read: Read<T>, change: (value: T) => U): Read<U> =>
  read.is === 'found' ? found(change(read.value)) : read;

/** For a caller that only tells of what it finds, and concludes nothing from finding nothing. */
export const ifFound = <T>(read: Read<T>): T | undefined => (read.is === 'found' ? read.value : undefined);
