import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEvidence, writeEvidence } from '../../src/terminal/evidence-folder.ts';
import { behaviour, liveCluster } from '../sandbox/shared.mjs';
import { kubeready } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { object, pod, podStatus, secret, warning, workload } from '../support/objects.mjs';
import { scene } from '../support/scene.mjs';

const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

describe('a folder of evidence', () => {
  const web = pod('web', { namespace: 'shop' });
  const logOf = (pod, lines) => ({ namespace: 'shop', pod, container: 'app', previous: true, lines });
  const kept = (...logs) =>
    JSON.parse(
      JSON.stringify({
        evidence: { objects: [web, warning(web, 'BackOff', 'again')], logs, wait: { a: [1] } },
        remarks: { notes: ['A note.'] },
      }),
    );
  const readBack = (folder) => JSON.parse(JSON.stringify(readEvidence(folder)));

  it('gives back what was kept, whatever the names', () => {
    const folder = join(folderWith({}), 'new/evidence');
    const long = 'x'.repeat(250);
    const all = kept(logOf('../../up', ['a', '', 'b', '']), logOf(`${long}1`, []), logOf(`${long}2`, ['c']));
    writeEvidence(folder, all, 'Failed');
    assert.deepEqual(readBack(folder), all);
    assert.deepEqual(readdirSync(join(folder, '..')), ['evidence']);
  });

  it("replaces an earlier run's files, and keeps all that the user put there or changed", () => {
    const own = { 'report.txt': 'mine', 'objects.json': 'mine too', 'notes.log': 'and mine' };
    const folder = folderWith(own);
    writeEvidence(folder, kept(logOf('old', ['stale']), logOf('marked', ['line'])), 'First');
    appendFileSync(join(folder, 'shop_marked_app.previous.log'), 'my remark');
    const second = kept(logOf('marked', ['newer']));
    writeEvidence(folder, second, 'Second');
    const contents = contentsOf(folder);
    assert.deepEqual(contents, { ...contents, ...own, 'shop_marked_app.previous.log': 'line\nmy remark' });
    assert.doesNotMatch(Object.values(contents).join(), /stale|First/);
    assert.deepEqual(readBack(folder), second);
  });

  it('is refused if it is none, is damaged or leads outside itself', async () => {
    const cwd = folderWith({ 'empty/a': '', 'cut/kubeready-evidence.json': '{"version":', file: 'private' });
    for (const name of ['path', 'link']) writeEvidence(join(cwd, name), kept(logOf('web', ['a'])), '');
    const index = join(cwd, 'path/kubeready-evidence.json');
    writeFileSync(index, readFileSync(index, 'utf8').replaceAll('shop_web_app.previous.log', '../file'));
    rmSync(join(cwd, 'link/shop_web_app.previous.log'));
    symlinkSync('../file', join(cwd, 'link/shop_web_app.previous.log'));
    const cases = {
      'inspect empty': /holds no kubeready-evidence.json/,
      'inspect cut': /damaged/,
      'inspect path': /damaged/,
      'inspect link': /not a plain file/,
      'pods --evidence cut': /damaged/,
      'pods --evidence file': /Cannot write evidence to file: not a directory/,
    };
    for (const [line, pattern] of Object.entries(cases)) {
      const { code, stderr } = await kubeready(line, { cwd });
      assert.equal(code, 2);
      assert.match(stderr, pattern);
    }
  });
});

describe('--evidence', () => {
  it('keeps redacted objects, Events and longer logs, from which inspect gives the same report', async () => {
    const s = await scene(liveCluster());
    const password = 'tr0ub4dor-and-3';
    const log = [...Array.from({ length: 40 }, (_, index) => `step ${index}`), `FATAL: cannot log in with ${password}`];
    const crashing = workload('Deployment', 'api', {
      pod: { containers: [{ name: 'app', image: 'app:1', envFrom: [{ secretRef: { name: 'db' } }] }] },
    });
    crashing.spec.template.metadata.annotations = behaviour({ exitCode: 1, log: log.join('\n') });
    const pulling = pod('pull', { spec: { containers: [{ name: 'app', image: 'app:missing' }] } });
    const objects = [secret('db', { password }), crashing, pulling];
    await s.createMany(objects);
    const items = [...objects, object('v1', 'ConfigMap', 'absent')];
    const cwd = folderWith({ 'app.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 2) });
    const waiting = s.run('-f app.json --evidence kept --report live.json', { cwd });
    await waiting.shows(/FATAL/);
    await waiting.shows(/app:missing/);
    waiting.child.kill('SIGINT');
    const live = await waiting;

    const contents = contentsOf(join(cwd, 'kept'));
    assert.equal(contents['report.txt'], live.stdout);
    assert.match(contents['events.json'], /Failed to pull image/);
    assert.match(Object.entries(contents).find(([name]) => name.endsWith('.log'))[1], /^step 0\n.*FATAL/s);
    for (const form of [password, btoa(password)]) assert.ok(!Object.values(contents).join().includes(form), form);

    rmSync(join(cwd, 'app.json'));
    const later = await kubeready('inspect kept --report later.json', { cwd });
    assert.deepEqual([later.code, later.stdout], [live.code, live.stdout]);
    assert.equal(readFileSync(join(cwd, 'later.json'), 'utf8'), readFileSync(join(cwd, 'live.json'), 'utf8'));
  });

  it('keeps nothing of a wait that passes, and keeps how a deploy command failed', async () => {
    const s = await scene();
    await s.create(pod('web', { status: podStatus.ready() }));
    const cwd = folderWith({});
    assert.equal((await s.run('pod/web --evidence kept', { cwd })).code, 0);
    assert.ok(!existsSync(join(cwd, 'kept')));
    const live = await s.run('pod/web --evidence kept -- false', { cwd });
    const later = await kubeready('inspect kept', { cwd });
    assert.deepEqual([later.code, later.stdout], [3, live.stdout]);
  });
});
