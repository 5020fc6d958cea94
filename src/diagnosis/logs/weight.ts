// How likely a statement is to give the cause of a failure, by its wording alone.
import type { Level } from './levels.ts';

const anyOf = (words: string) =>
  new RegExp(
    `\\b(?:${words
      .trim()
      .split(/\s*[|\n]\s*/)
      .join('|')})\\b`,
    'i',
  );

/** Says what is wrong. */
const reason = anyOf(`
  no such|not found|(?:does|do|did)(?: not|n't) (?:exist|match)|denied|refused|not permitted|not allowed|forbidden
  unauthori[sz]ed|authentication|(?:already )?in use|already exists|read-only|no space|out of \\w+|too (?:many|large|long|old|small|few|short|low)
  timed out|timeout (?:after|expired|exceeded)|i/o timeout|exceeded|unreachable|no route|reset by peer|expired|mismatch\\w*|incompatible|conflict\\w*
  invalid|illegal|unknown|unrecogni[sz]ed|unsupported|unexpected\\w*|undefined|unbound|unresolved|unterminated|malformed|corrupt\\w*|duplicate|bad|wrong|incorrect
  missing|required|requires|must|expect(?:ed|ing)|not (?:registered|set|defined|specified|known|valid|supported|available|a|an)|is (?:empty|not)|no \\w+ (?:named|found|specified|given|defined)
  (?:cannot|can't|could ?n[o']t|unable to|failed to) (?:find|resolve|locate)|syntax|parse error|nil pointer|null|segmentation|overflow|deadlock|assertion|violates|by zero|insufficient|locked`);
const errorName =
  /\b\w+::\w*(?:error|invalid|bad|out_of)\w*|\b[A-Z][\w$]*(?:Error|Exception)\b|\bE(?:ACCES|PERM|NOENT|ADDR\w+|CONN\w+|NOTFOUND|ROFS|TIMEDOUT)\b/;
/** Says that something is wrong. */
const trouble = anyOf(`
  errors?(?![-_=/])|exception|fail(?:s|ed|ure|ing)?(?![-_=])|fatal|panic(?:ked)?|cannot|can't|can not|could ?n[o']t|unable|abort(?:ed|ing)?|crash(?:ed)?
  throwing|uncaught|unhandled|died|refusing|rejected|unavailable|problem`);
const deeperCause = /^\W*(?:caused by|root cause|\[cause\]|because)\b|^--->/i;
/** Says that the program goes on all the same. */
const harmless = anyOf(`
  deprecat\\w+|ignor(?:ed|ing)|skipp(?:ed|ing)|continuing|(?:going|carrying) on|fall(?:ing)? ?back|using (?:the )?defaults?|optional|non-?fatal
  disabl(?:ed|ing)|recommended|experimental|(?:0|no|without) (?:errors?|failures?)`);
/** Says only that the program ends, which its exit code does too. */
const farewell = anyOf(`
  exit(?:ed|ing)?(?: with)?(?: (?:code|status))?|shut(?:ting)? ?down|stopp(?:ed|ing)|terminat(?:ed|ing)|clos(?:ed|ing)|abort(?:ed|ing)|quitting|giving up|gave up|bye
  (?:command|script|startup|build|job|task) (?:\\S+ )?failed|failed to (?:boot|start)|see (?:the )?(?:\\w+ )?(?:above|logs?)|complete log|for (?:more )?(?:details|information|help)`);

const byLevel: Record<Level, number> = { fatal: 4, error: 3, warning: 0, info: -1.5 };

export const isFarewell = (text: string) => farewell.test(text);
export const isHarmless = (text: string) => harmless.test(text);
export const isDeeperCause = (text: string) => deeperCause.test(text);
export const namesAnError = (text: string) => errorName.test(text);
export const givesReason = (text: string) => reason.test(text) || errorName.test(text);

/** At 0 or less, the statement tells of no trouble. */
export function weightOf(whole: string, level: Level | undefined): number {
  const text = whole.length > 1000 ? `${whole.slice(0, 500)} ${whole.slice(-500)}` : whole;
  const hasReason = givesReason(text);
  const signs = (hasReason ? 3 : 0) + (errorName.test(text) ? 1 : 0) + (deeperCause.test(text) ? 2 : 0);
  // What has no level comes from the runtime or from the program's last breath, not from its logger.
  const severity = level ? byLevel[level] : trouble.test(text) || hasReason ? 1 : 0;
  const weight = signs + severity + (trouble.test(text) && level !== 'error' && level !== 'fatal' ? 2 : 0);
  if (harmless.test(text) && level !== 'fatal') return weight / 3;
  return !hasReason && isFarewell(text) ? weight / 2 : weight;
}
