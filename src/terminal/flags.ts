export interface Flag {
  short?: string;
  /** What its value is called in the help. A flag without one is a switch. */
  value?: string;
  repeats?: boolean;
  /** Absent for kubectl's own flags, which the help only lists. */
  help?: string;
}

const kubectl = (value?: string): Flag => ({ value });

export const flags = {
  namespace: { short: 'n', value: 'NAME', help: "default: the context's" },
  'all-namespaces': { short: 'A', help: 'look in every namespace' },
  selector: { short: 'l', value: 'SELECTOR', help: 'pick by label' },
  'field-selector': { value: 'SELECTOR', help: 'pick by field' },
  all: { help: 'every object of the kinds; the same as naming none' },
  filename: {
    short: 'f',
    value: 'PATH',
    repeats: true,
    help: 'the resources of a manifest file or folder; - is standard input',
  },
  recursive: { short: 'R', help: 'also read the folders inside' },
  kustomize: { short: 'k', value: 'FOLDER', repeats: true, help: 'the resources of a kustomization' },
  'helm-release': { value: 'NAME', repeats: true, help: 'the resources of a Helm release' },
  chart: { value: 'FOLDER', help: "the release's chart, for the lines of causes; default: the nearest of its name" },
  exclude: { value: 'KIND[/NAME]', repeats: true, help: 'leave these out' },
  only: { value: 'KIND[/NAME]', repeats: true, help: "of a manifest's resources, keep only these" },
  for: {
    value: 'GOAL',
    repeats: true,
    help: 'ready (default), create, delete, condition=TYPE[=STATUS], jsonpath={EXPR}[=VALUE], cel=EXPR',
  },
  reason: { value: 'REASON', help: 'the reason that the condition must have' },
  'fail-on': { value: 'GOAL', repeats: true, help: 'fail as soon as a resource meets this' },
  min: { value: 'N', help: 'how many must match (default 1)' },
  snapshot: { help: 'keep to the objects that exist at the start' },
  drained: { help: 'also wait until old Pods are gone' },
  'no-match': { help: "do not require a manifest's resources to equal their file" },
  image: { value: 'NAME:TAG', repeats: true, help: 'every container of that repository must run this image' },
  timeout: { value: 'DURATION', help: 'one deadline for everything (default 5m; 0 checks once)' },
  'stable-for': { value: 'DURATION', help: 'everything must stay ready this long' },
  'fail-after': { value: 'DURATION', help: 'fail once a resource has been blocked this long' },
  output: { short: 'o', value: 'text|json', help: 'the form of the report' },
  report: { value: 'FILE', repeats: true, help: 'also write the report as .json, .xml (JUnit) or .md' },
  evidence: { value: 'FOLDER', help: 'if the wait does not pass, keep the objects, Events and logs there' },
  objects: { help: 'add the objects to the report' },
  hide: { value: 'FIELD', repeats: true, help: 'drop a path from the objects' },
  'reveal-secrets': { help: "leave Secrets' values in the objects, and quote unchecked logs" },
  'no-logs': { help: 'leave container logs out' },
  'log-lines': { value: 'N', help: 'quote the last N lines of a log, not those that tell the cause' },
  quiet: { short: 'q', help: 'no progress, and no text report when all is ready' },
  context: { value: 'NAME', help: "default: the kubeconfig's current context" },
  kubeconfig: { value: 'PATH', help: 'default: as kubectl' },
  as: { value: 'USER', help: 'impersonate a user' },
  'as-group': { value: 'GROUP', repeats: true, help: 'impersonate a group' },
  'request-timeout': { value: 'DURATION', help: 'give up on a single request after this long' },
  help: { short: 'h', help: 'show this' },
  version: { help: 'show the version' },
  'as-uid': kubectl('UID'),
  'as-user-extra': { value: 'KEY=VALUE', repeats: true },
  cluster: kubectl('NAME'),
  user: kubectl('NAME'),
  server: { short: 's', value: 'URL' },
  token: kubectl('TOKEN'),
  'certificate-authority': kubectl('PATH'),
  'client-certificate': kubectl('PATH'),
  'client-key': kubectl('PATH'),
  'tls-server-name': kubectl('NAME'),
  'insecure-skip-tls-verify': kubectl(),
  'disable-compression': kubectl(),
  // These have no meaning here. They are taken so that a kubectl line keeps working.
  'cache-dir': kubectl('PATH'),
  'allow-missing-template-keys': kubectl(),
  'show-managed-fields': kubectl(),
  'warnings-as-errors': kubectl(),
  'match-server-version': kubectl(),
  local: kubectl(),
  kuberc: kubectl('PATH'),
  'log-flush-frequency': kubectl('DURATION'),
  profile: kubectl('NAME'),
  'profile-output': kubectl('PATH'),
  vmodule: kubectl('PATTERN'),
  v: { short: 'v', value: 'LEVEL' },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof flags;
