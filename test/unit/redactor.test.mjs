import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { Redactor } from '../../src/text/redactor.ts';

function knowing(values) {
  const redactor = new Redactor();
  for (const [key, value] of Object.entries(values)) redactor.learn(value, key);
  return redactor;
}
const base64 = (text) => Buffer.from(text).toString('base64');
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).trim();
const pemBody = pem.split('\n').slice(1, -1);

describe('a value that the redactor has learnt', () => {
  const password = `Fern7/"Oak" <é&'>@Moss`;
  const forms = {
    'as it is': password,
    'in a URL': encodeURIComponent(password),
    'in a form': new URLSearchParams({ '': password }).toString().slice(1),
    'in a URL that keeps slashes': encodeURIComponent(password).replaceAll('%2F', '/'),
    'in a URL inside a URL': encodeURIComponent(encodeURIComponent(password)),
    'in JSON': JSON.stringify(password).slice(1, -1),
    "in Go's JSON": JSON.stringify(password).slice(1, -1).replace('<', '\\u003c').replace('&', '\\u0026'),
    'in JSON inside JSON': JSON.stringify(JSON.stringify(password).slice(1, -1)).slice(1, -1),
    'in a literal of bytes': password.replace('é', '\\xc3\\xa9').replace("'", "\\'"),
    'in HTML': password.replace('&', '&amp;').replace('<', '&lt;').replaceAll('"', '&#34;'),
    'quoted for a shell': password.replace("'", "'\\''"),
    'in hex': Buffer.from(password).toString('hex'),
    'in base64': base64(password),
    'in base64 after one byte': base64(`a${password}!`),
    'in base64 for URLs after two bytes': Buffer.from(`u:${password}`).toString('base64url'),
    'split by colours': password.replace('Oak', 'O\x1b[1;31ma\x1b[0m\x1b[Kk'),
    'split by what takes no room': password.replace('Oak', 'O\0a\u200bk'),
  };
  for (const [how, form] of Object.entries(forms))
    it(`is hidden ${how}`, () => assert.equal(knowing({ password }).redact(`got ${form} there`), 'got [hidden] there'));

  for (const [key, value, part] of [
    ['DATABASE_URL', 'postgres://shop:Tulip7Granite@db:5432/shop', 'Tulip7Granite'],
    ['url', 'redis://:p%40ssphrase@cache', 'p@ssphrase'],
    ['url', 'jdbc:mysql://db/shop?user=shop&password=swordfish', 'swordfish'],
    ['hook', 'https://chat.example/hooks/q8Zr2LmX9aPw', 'q8Zr2LmX9aPw'],
    ['dsn', 'shop:swordfish@tcp(db:3306)/shop', 'swordfish'],
    ['connection', 'Server=db;User Id=shop;Password=sword fish;', 'sword fish'],
    ['connection', 'host=db user=shop password=swordfish', 'swordfish'],
    ['app.ini', '[db]\nhost = db\npass = "swordfish" # rotated\n', 'swordfish'],
    ['app.yaml', 'db:\n  unlock: swordfish\n  peers:\n  - marlin77\n', 'marlin77'],
    ['redis.conf', 'port 6379\nrequirepass swordfish\n', 'swordfish'],
    ['app.xml', '<db>\n<password>swordfish</password>\n</db>', 'swordfish'],
    ['notes', 'first line of it\r\nsecond line of it', 'second line of it'],
    ['.pgpass', 'db:5432:shop:shop:swordfish', 'swordfish'],
    ['.dockerconfigjson', JSON.stringify({ auths: { 'r.example': { auth: base64('ci:swordfish') } } }), 'swordfish'],
    ['tls.key', pem, pemBody[1]],
    ['token', 'Zk81hQp02LmXw93RtYv74BnCs65DfGa16JeUi', 'Zk81hQp02LmXw93RtYv74BnCs65D'],
    ['pin', '4821', '4821'],
    ['anything', 'swordfish', 'swordfish'],
  ]) {
    it(`is hidden in part: ${key} = ${JSON.stringify(value.slice(0, 27))}`, () =>
      assert.equal(knowing({ [key]: value }).redact(`refused ${part} again`), 'refused [hidden] again'));
  }

  it('is hidden as a short word, but not as a part of a name', () => {
    const text = 'other.io/app and some-other and another, with ';
    assert.equal(knowing({ password: 'other' }).redact(`${text}other.`), `${text}[hidden].`);
  });

  it('is hidden whole where it overlaps another', () => {
    assert.equal(knowing({ a: 'abc123def', b: '3def456gh' }).redact('<abc123def456gh>'), '<[hidden]>');
  });

  it('is hidden wherever it stands, whatever it is made of', () => {
    const value = fc.stringMatching(/^[a-z]\d[!-~]{6,60}$/);
    const isGone = (secret, before, after) =>
      !knowing({ password: secret })
        .redact(before + secret + after)
        .includes(secret);
    fc.assert(fc.property(value, fc.string(), fc.string(), isGone), { seed: 1, numRuns: 500 });
  });

  it('leaves everyday words, ports, hosts and user names', () => {
    const redactor = knowing({
      user: 'shopkeeper',
      port: '5432',
      db: 'data',
      DB_NAME: 'orders',
      DB_HOST: 'orders-db',
      target: 'db1.example.com',
      sslmode: 'require',
      password: 'postgres',
      code: 'base',
      CACHE: 'redis-master',
      FROM: 'shop@example.com',
      API: 'https://api.example.com/customer-notifications',
      url: 'postgres://shopkeeper:Tulip7Granite@orders-db:5432/orders?sslmode=disable',
      'app.yaml': 'server:\n  port: 8080\n  host: billing\nlog:\n  level: verbose\n',
    });
    const text = `postgres: database "orders" of shopkeeper does not exist at orders-db:5432 or db1.example.com
      sslmode=disable, server: billing:8080 is verbose
      redis-master, shop@example.com, /customer-notifications`;
    assert.equal(redactor.redact(text), text);
    const url = 'postgres://shopkeeper:Tulip7Granite@orders-db:5432/orders?sslmode=disable';
    assert.equal(redactor.redact(url), url.replace('Tulip7Granite', '[hidden]'));
  });
});

describe('what looks like a credential', () => {
  for (const example of [
    'login password=«swordfish» user=shop',
    'DB_PASSWORD=«s3cr3t!»',
    'PGPASSWORD=«swordfish» psql',
    'password: «swordfish»',
    'user=postgres password=«postgres»',
    'X-Api-Key: «swordfish»',
    'Uid=shop;Pwd=«{sword1}»;',
    'password=«$word»',
    'sent Bearer «swordfish»',
    '+ mysql -u shop -p«swordfish» orders',
    'Config{User:shop Password:«swordfish» Port:5432}',
    '{"apiKey":"«abc def»","user":"shop"}',
    String.raw`{"msg":"sent {\"client_secret\":\"«swordfish»\"}"}`,
    "{'password': '«swordfish»'}",
    '[password] => «swordfish»',
    'Server=db;Pwd=«swordfish»;Database=shop',
    'GET /v1?access_token=«abcdef»&page=2',
    'GET /blob?sv=2022&sig=«aB3dE5gH7jK9%3D»',
    'amqp://shop:«p@ss/word»@broker:5672/ refused',
    'redis://:«swordfish»@cache',
    'https://«a1B2c3D4e5F6»@git.example/repo',
    'shop:«swordfish»@tcp(db:3306)/shop',
    'Authorization: Bearer «abcdefgh»',
    '"Authorization":"Bearer «abc.def»"',
    'sent Bearer «a1b2c3d4» twice',
    `sent Basic «${base64('shop:swordfish')}»`,
    'Cookie: sid=«abc; theme=dark»',
    '+ migrate --password «swordfish» --host db',
    'curl -u shop:«swordfish» http://api',
    "CREATE USER shop WITH PASSWORD '«swordfish»'",
    'core.EnvVar{Name:"DB_PASSWORD", Value:"«swordfish»", ValueFrom:nil}',
    '{"name":"API_TOKEN","value":"«swordfish»"}',
    `rejected «${['{"alg":"none"}', '{"sub":"shop"}', 'sig'].map((part) => Buffer.from(part).toString('base64url')).join('.')}»`,
    'the token «Zk81hQp02LmX» has expired',
    `bad key "-----BEGIN PRIVATE KEY-----«\\n${pemBody.join('\\n')}\\n»-----END PRIVATE KEY-----"`,
  ]) {
    it(`is hidden in ${example.slice(0, 50)}`, () => {
      const expected = example.replace(/«.*»/, '[hidden]');
      assert.equal(new Redactor().redact(example.replace(/[«»]/g, '')), expected);
      assert.equal(new Redactor().redact(expected), expected);
    });
  }

  it('is hidden in a private key that is whole, or cut at either end', () => {
    const lines = pem.split('\n');
    for (const part of [lines, lines.slice(1), lines.slice(0, -1)]) {
      const expected = part.map((line) => (line.startsWith('-----') ? line : '[hidden]'));
      assert.equal(
        new Redactor().redact(['loading key:', ...part, 'cannot parse it.'].join('\n')),
        ['loading key:', ...expected, 'cannot parse it.'].join('\n'),
      );
    }
  });

  for (const text of [
    'FATAL: password authentication failed for user "shop"',
    "Access denied for user 'shop'@'10.0.0.4' (using password: YES)",
    'failed to get token: connection refused',
    'cannot fetch token: x509: certificate signed by unknown authority',
    'reading password: open /run/db/password: permission denied',
    'run.sh: line 4: DB_PASSWORD: unbound variable',
    "KeyError: 'JWT_SECRET'",
    "SyntaxError: Unexpected token: '}'",
    'secret "db-login" not found',
    "couldn't find key password in Secret shop/db",
    'MountVolume.SetUp failed for volume "kube-api-access-x7k2p" : failed to fetch token: serviceaccounts "a" not found',
    '{"msg":"cannot sync","secret":"shop/tls-cert"}',
    'Bearer token is missing; Basic authentication failed; Bearer realm="registry"',
    'password= token=null api_key=${API_KEY} secretName=db PWD=/app password_file=/run/pw max_tokens=4096',
    '      --password string   the password to use',
    'pulling registry.example:5000/app:1.2@sha256:0a1b2c3d4e5f60718293a4b5c6d7e8f9',
    'GET http://api:8080/users?mail=a@b.example',
    'at Token::parse (auth.rs:12) at com.shop.Password.check(Password.java:41)',
    'taint {key=dedicated:NoSchedule}',
  ]) {
    it(`is not seen in ${text.slice(0, 50)}`, () => assert.equal(new Redactor().redact(text), text));
  }

  it('is told by the name of a variable', () => {
    const shown = (name, value) => new Redactor().redactValue(name, value);
    assert.equal(shown('STRIPE_SECRET_KEY', 'swordfish'), '[hidden]');
    assert.equal(shown('SECRET_NAME', 'db-login'), 'db-login');
    assert.equal(shown('QUEUE', 'amqp://a:swordfish@b'), 'amqp://a:[hidden]@b');
  });
});

describe('the redactor', () => {
  it('hides words that might be credentials only when asked to be wary', () => {
    const text = 'web-5d8f7c9b6d-x7k2p at 2027-01-04T10:00:00Z: refused Walnut5Comet81';
    assert.equal(new Redactor().redact(text), text);
    assert.equal(new Redactor().redactWarily(text), text.replace('Walnut5Comet81', '[hidden]'));
  });

  it('gets through long repetitive text, however many values it knows', () => {
    const redactor = knowing(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`k${n}`, `aaaa${n}-value`])));
    const pieces = ['a', 'a:', '://a:', 'token=', 'key=', 'key="', ' ', '%41', '\\', 'eyJ', '-', '\x1b]', '\n', 'a@'];
    for (const piece of [
      ...pieces,
      '-----END PRIVATE KEY-----\n',
      '-----BEGIN PRIVATE KEY-----',
      "password '",
      'name:',
    ]) {
      const text = piece.repeat(100_000 / piece.length);
      redactor.learn(text.slice(0, 50_000), 'config');
      assert.equal(redactor.redactWarily(text).split('\n').length, text.split('\n').length);
    }
  });
});
