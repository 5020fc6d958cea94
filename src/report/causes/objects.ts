import type { ObjectFact } from '../../diagnosis/facts.ts';
import { refOf } from '../../kubernetes/object.ts';
import { firstFew, listed } from '../../text/words.ts';
import { saying, type FactWords } from './diagnosed.ts';

const withoutCause = {
  pending: { title: 'Looking for a cause', message: 'looking for a cause' },
  unreadable: { title: 'Cause not known', message: 'no cause is known: not all that could tell one can be read' },
  allRead: { title: 'Still at work', message: 'its controller is still at work, and reports no fault' },
};

export const objectWords: FactWords<ObjectFact> = {
  Event: ({ reason, quote }) => ({ reason, title: reason + saying(quote), message: reason + saying(quote) }),
  Finalizers: ({ finalizers, users }) => ({
    title: `Held by finalizer: ${finalizers[0]}`,
    message: `deletion is held by finalizer${finalizers.length > 1 ? 's' : ''} ${listed(finalizers)}`,
    hint:
      users.length > 0
        ? `It is still used by ${firstFew(users.map(({ kind, name }) => refOf(kind, name)))}.`
        : undefined,
  }),
  ContentRemaining: ({ reason, quote }) => ({ reason, title: quote || reason, message: quote || reason }),
  Terminating: ({ isPod }) =>
    isPod
      ? { title: 'Shutting down', message: 'shutting down' }
      : { title: 'Being deleted', message: 'it is being deleted' },
  NotDeleted: () => ({ title: 'Not deleted', message: 'it exists, and nothing has asked to delete it' }),
  Progressing: ({ unread }) => withoutCause[unread ?? 'allRead'],
};
