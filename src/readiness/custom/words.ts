/** What a phase, a reason or a condition type says, going by its English. */
export type Tone = 'fault' | 'paused' | 'busy' | 'good';

/** `ACMEAccountReady`, `acme-account-ready` and `ACME_ACCOUNT_READY` all give `acme account ready`. */
export const wordsOf = (phrase: string) =>
  (phrase.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).join(' ').toLowerCase();

const anyOf = (patterns: string) =>
  new RegExp(`\\b(?:${patterns.trim().split(/\s+/).join('|').replaceAll('_', ' ')})\\b`);

const fault = anyOf(`
  fail(?:ed|ing|ures?)? err(?:ors?|ored)? exception fatal crash\\w* back_?off broken bad critical red
  degraded unhealthy unavailable unreachable unschedulable unrecoverable offline lost missing not_found
  invalid misconfigured unsupported conflict(?:ed)? rejected denied forbidden unauthorized unable cannot insufficient
  stalled stuck blocked terminal aborted cancell?ed expired exceeded timeout timed_out
  rolled_back rollback_completed?`);

const paused = anyOf('paused? suspend(?:ed)? stopped halted hibernat(?:ed|ion) shut_?down powered_off');

// Any verb in -ing is taken for work under way, since operators name their steps freely.
const busy = anyOf(`
  (?!running|serving|listening)\\w{2,}ing \\w*progress queued requested required needed unknown
  not non un(?:ready|bound|synced) out_of partial(?:ly)? incomplete inactive disconnected deleted terminated down
  delete (?:scale|start|set)_up ready_to pre yellow warn`);

const good = anyOf(`
  ready available healthy ok green active running serving listening up online operational stable normal
  succe(?:ss|ssful|ssfully|eded) completed? done finished passed
  synced synchroni[sz]ed reconciled applied deployed installed provisioned configured established
  bound connected valid accepted admitted programmed issued
  enabled updated attached published registered in_sync in_service`);

/** Words that tell of a first step. Many operators go on from them, and some never do. */
const begun = anyOf('created new submitted scheduled');

/** Whether a phase says only that the object has been taken up, as `Created` does. */
export const isBegun = (phrase: string) => toneOf(phrase) === undefined && begun.test(wordsOf(phrase));

const tones = Object.entries({ fault, paused, busy, good }) as [Tone, RegExp][];

/** The gravest tone of any word in the phrase, so that `ReadyWithErrors` is a fault. */
export function toneOf(phrase: string): Tone | undefined {
  // `NoErrors` and `NotDegraded` deny a fault, which is short of saying that all is well.
  const words = wordsOf(phrase).replace(/\b(?:no|not|without) (\w+)/g, (denial, word: string) =>
    fault.test(word) || paused.test(word) ? '' : denial.replace(/^\w+/, 'not'),
  );
  return tones.find(([, pattern]) => pattern.test(words))?.[0];
}
