// Tells a credential from a harmless setting, by its name and by how its value is written.

/** Where something stands in a text. The end is not included. */
export type Span = [start: number, end: number];

export const hidden = '[hidden]';

const setOf = (words: string) => new Set(words.split(/\s+/));

const statusWords =
  setOf(`true false yes no on off none null nil undefined empty unset enabled disabled required optional
  missing invalid expired denied forbidden unauthorized unknown incorrect wrong failed error string int value flag option
  argument is must was and or not to for hidden redacted masked filtered eof timeout found set basic bearer`);

const commonNames = setOf(`enable disable auto default require warn warning info debug trace prefer always never prod
  production staging stage dev development test testing local localhost main master primary replica public private
  internal admin root user guest app application api web server client service data database db cache queue config
  password secret token http https tcp udp grpc json yaml text utf8 postgres postgresql mysql mariadb redis mongo mongodb
  rabbitmq kafka elastic nginx latest`);

/** A word that says something about a credential, as in `password: required`, and is none. */
export const isStatusWord = (value: string) => statusWords.has(value.toLowerCase());

/** Hiding such a word wherever it stands would spoil the text, and give the word away. */
export const isEverydayWord = (value: string) => isStatusWord(value) || commonNames.has(value.toLowerCase());

/** `dbPassword`, `DB_PASSWORD_2` and `db.password` all give `db password`. */
const wordsOf = (name: string) =>
  name
    .slice(-100)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();

const passwordName = /(password|passwd|passphrase|passcode|\bpass|\bpwd|\bpw|requirepass|masterauth)$/;
const keyName =
  /(secret|token|\bcredentials?|\bauthorization|(api|access|secret|private|account|signing|encryption|master|license|app|auth|client) ?key|\bkey (data|base))$/;
const possibleName = /\b(key|auth|sig|signature|salt|pin|cookie|session|sessionid|seed|psk)$|pass|secret|token/;
const settingName =
  /(user|username|\blogin|\bowner|\brole|e?mail|host|hostname|\bhosts|\bservers?|\baddr|address|endpoints?|\bbrokers?|upstream|domain|\bport|\bdb|database|schema|name|namespace|region|\bzone|bucket|queue|topic|\benv|environment|profile|mode|level|scheme|protocol|driver|\btype|provider|engine|version|\bfile|\bpath|\bdir|timeout|\bttl|\bsize|\bservice|cluster|project|realm|\btz|locale|\blang|client id|method|algorithm)$/;

export type NameKind = 'password' | 'key' | 'setting' | 'possibly-secret' | 'other';

/** What the name of a variable, field or flag says of its value. */
export function kindOfName(name: string): NameKind {
  const words = wordsOf(name);
  if (passwordName.test(words)) return 'password';
  if (keyName.test(words)) return 'key';
  if (settingName.test(words)) return 'setting';
  return possibleName.test(words) ? 'possibly-secret' : 'other';
}

export const namesCredential = (name: string) => ['password', 'key'].includes(kindOfName(name));

/** Whether a part of the value mixes letters and digits as no name does. `worker2` and `Base64Decoder` do not. */
export function looksGenerated(value: string): boolean {
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    const numbers = run.match(/\d+/g)?.length ?? 0;
    const hasBothCases = /[a-z]/.test(run) && /[A-Z]/.test(run);
    if (numbers >= 2 && /[a-z]/i.test(run)) return hasBothCases || run.length >= 12;
    const changesOfCase = run.match(/[a-z][A-Z]/g)?.length ?? 0;
    return run.length >= 16 && changesOfCase >= run.length / 4;
  });
}

const hostName = /^(localhost|\d{1,3}(\.\d{1,3}){3}|[a-z\d.-]+\.(com|net|org|io|dev|cloud|local|internal|svc|test))$/;

export const isHost = (value: string) => hostName.test(value) || /^[a-z\d.-]+:\d{2,5}$/.test(value);

export const isPath = (value: string) => /^(\.{0,2}\/[\w.-]+)+\/?$/.test(value) && !looksGenerated(value);

/** What stands in for a value: `${PASSWORD}`, `$(TOKEN)`, `<nil>`, `%s`, `****`. */
export const isPlaceholder = (value: string) =>
  /^\$[A-Z_]+$/.test(value) ||
  /^(\$[({][\w.:-]*[)}]?|\{\{.*|<[a-z ]*>?|%\w|\[[a-z]*\]?|x{3,}|[^\p{L}\d]*)$/iu.test(value);
