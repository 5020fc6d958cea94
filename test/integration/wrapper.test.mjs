import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEvidence } from '../../src/terminal/evidence-folder.ts';
import { behaviour, liveCluster, until } from '../sandbox/shared.mjs';
import { run, tool } from '../sandbox/tools.mjs';
import { cliPath, kubeready, userNode } from '../support/cli.mjs';
import { folderWith } from '../support/files.mjs';
import { job, pod, podStatus, workload } from '../support/objects.mjs';
import { scene, statesOf } from '../support/scene.mjs';
import { concurrently } from '../support/concurrently.mjs';

const web = (image) => workload('Deployment', 'web', { pod: { containers: [{ name: 'app', image }] } });

function migration(metadata, settings, spec) {
  const made = job('migrate', { metadata, spec: { backoffLimit: 0, ...spec } });
  made.spec.template.metadata = { annotations: behaviour(settings) };
  return made;
}

const hook = migration(
  { annotations: { 'helm.sh/hook': 'pre-upgrade', 'helm.sh/hook-delete-policy': '{{ .Values.hook }}' } },
  { exitCode: 7, log: 'ERROR: relation "orders" is locked' },
);
hook.spec.template.spec.restartPolicy = '{{ .Values.restart }}';
const hookText = JSON.stringify(hook).replace('"backoffLimit":0', '"backoffLimit": {{ .Values.retries }}');
const files = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/values.yaml': 'tag: "1"\nrestart: Never\nretries: 0\n',
  'chart/templates/web.yaml': JSON.stringify(web('app:{{ .Values.tag }}')),
  'chart/templates/hook.yaml': `{{ if .Values.hook }}\n${hookText}\n{{ end }}`,
};
// It stands in for the seconds for which a new container must have run.
const briefly = ['--stable-for=100ms'];

for (const program of ['helm', 'helm3']) {
  concurrently(`a wait around ${program}`, (test) => {
    /** A namespace in which the release `shop` has been installed under a wait. */
    async function installed() {
      const s = await scene(liveCluster());
      const [helm, cwd] = [await tool(program), folderWith(files)];
      const around = (line, ...flags) =>
        s.run(['--helm-release=shop', ...briefly, ...flags, '--', helm, ...line.split(' ')], { cwd });
      const { code, stdout, stderr } = await around('upgrade --install shop chart');
      assert.equal(code, 0, stdout + stderr);
      const image = () => s.cluster.kubectl('get', 'deploy/web', '-n', s.namespace, '-o=jsonpath={..image}');
      const history = async () => {
        const { stdout } = await run(helm, ['history', 'shop', '-o', 'json'], { env: { KUBECONFIG: s.kubeconfig } });
        return JSON.parse(stdout).map(({ status }) => status);
      };
      return { s, cwd, around, image, history };
    }

    test('passes on the new revision of a good upgrade, with only the result on standard output', async () => {
      const { around } = await installed();
      const { code, json, stderr } = await around('upgrade shop chart --set tag=2', '-o=json', '--objects');
      assert.equal(code, 0);
      const { spec, status } = json.resources.find(({ kind }) => kind === 'Deployment').object;
      assert.deepEqual([spec.template.spec.containers[0].image, status.observedGeneration], ['app:2', 2]);
      assert.match(stderr, /has been upgraded/);
      assert.doesNotMatch(stderr, /left +release/);
    });

    test('does not pass on the old revision when the image is bad, and passes once it is rolled back', async () => {
      const { around, image } = await installed();
      const bad = await around('upgrade shop chart --set tag=missing', '--fail-after=1s');
      assert.equal(bad.code, 3);
      assert.match(bad.stdout, /deployment\/web.*app:missing/s);
      const back = await around('rollback shop');
      assert.equal(back.code, 0, back.stdout);
      assert.equal(await image(), 'app:1');
    });

    test('names a failed hook, with its log', async () => {
      const { around } = await installed();
      const { code, stdout } = await around('upgrade shop chart --set hook=before-hook-creation');
      assert.equal(code, 3);
      assert.match(stdout, /helm exited with code 1.*job\/migrate.*code 7.*relation "orders" is locked/s);
      assert.doesNotMatch(stdout, /Earlier/);
    });

    test('keeps the log of a failed hook that Helm deletes', async () => {
      const { s, cwd, around } = await installed();
      const waiting = around(
        'upgrade shop chart --set hook=hook-failed,restart=OnFailure,retries=6',
        '--evidence=kept',
      );
      await waiting.shows(/is locked/);
      await s.cluster.kubectl('patch', 'job/migrate', '-n', s.namespace, '-p', '{"spec":{"activeDeadlineSeconds":1}}');
      const { code, stdout } = await waiting;
      assert.equal(code, 3);
      assert.match(stdout, /job\/migrate.*code 7.*relation "orders" is locked/);
      const { objects, logs } = readEvidence(join(cwd, 'kept')).evidence;
      assert.ok(objects.some(({ kind }) => kind === 'Pod'));
      assert.match(logs[0].lines.join(), /is locked/);
    });

    test('fails, with the cause, when Helm rolls back by itself', async () => {
      const { around, image } = await installed();
      const atomic = program === 'helm3' ? '--atomic' : '--rollback-on-failure';
      const { code, stdout } = await around(`upgrade shop chart --set tag=missing ${atomic} --timeout=6s`);
      assert.equal(code, 3);
      assert.match(stdout, /^Failed.*Earlier, deployment\/web: [^\n]*app:missing/s);
      assert.equal(stdout.match(/Earlier, deployment/g).length, 1);
      assert.equal(await image(), 'app:1');
    });

    test('shows causes while Helm runs, and on Ctrl+C lets it close its revision', async () => {
      const { around, history } = await installed();
      const waiting = around('upgrade shop chart --set tag=missing --wait');
      await waiting.shows(/app:missing/);
      waiting.child.kill('SIGINT');
      const { code, stdout } = await waiting;
      assert.equal(code, 130);
      assert.match(stdout, /^Cancelled/);
      assert.deepEqual(await history(), ['deployed', 'failed']);
    });
  });
}

concurrently('a wait around kubectl', (test) => {
  async function applying() {
    const s = await scene(liveCluster());
    const apply = (object, ...flags) =>
      s.run(['-f', '-', ...briefly, ...flags, '--', 'kubectl', 'apply', '-f', '-'], { input: JSON.stringify(object) });
    return { s, apply };
  }

  test('gives both the same standard input, fails on a bad image, and passes once that is undone', async () => {
    const { s, apply } = await applying();
    const good = await apply(web('app:1'));
    assert.equal(good.code, 0, good.stdout);
    assert.match(good.stderr, /deployment.apps\/web created/);
    const bad = await apply(web('app:missing'), '--fail-after=1s');
    assert.equal(bad.code, 3);
    assert.match(bad.stdout, /app:missing/);
    const undone = await s.run(['deployment/web', ...briefly, '--', 'kubectl', 'rollout', 'undo', 'deployment/web']);
    assert.equal(undone.code, 0, undone.stdout);
  });

  test('sees a Job that its TTL removes before the command has ended', async () => {
    const { s } = await applying();
    const cwd = folderWith({
      'job.json': JSON.stringify(migration({}, { exitCode: 0 }, { ttlSecondsAfterFinished: 0 })),
    });
    const script = 'kubectl apply -f job.json && kubectl wait --for=delete job/migrate';
    const { code, json } = await s.run(['-f', 'job.json', '-o=json', '--timeout=1m', '--', 'sh', '-c', script], {
      cwd,
    });
    assert.deepEqual([code, statesOf(json)], [0, { migrate: 'ready' }]);
  });

  test('does not fail on an old Job that the command replaces', async () => {
    const { s, apply } = await applying();
    assert.equal((await apply(migration({}, { exitCode: 1 }))).code, 3);
    const input = JSON.stringify(migration({}, { exitCode: 0 }));
    const { code, stdout } = await s.run('job/migrate -- kubectl replace --force -f -', { input });
    assert.equal(code, 0, stdout);
  });
});

concurrently('the deploy command', (test) => {
  async function onReadyPod(flags, script, ...args) {
    const s = await scene();
    await s.create(pod('web', { status: podStatus.ready() }));
    const cwd = folderWith({});
    const waiting = s.run(['pod/web', ...flags, '--', 'sh', '-c', script, 'sh', ...args], { cwd });
    return {
      waiting,
      read: (name) => readFileSync(join(cwd, name), 'utf8'),
      has: (name) => existsSync(join(cwd, name)),
    };
  }

  test('gets its arguments as they are, and prints to standard error', async () => {
    const args = ['$HOME', 'a b', '*', '-n=x', '--', '--help', ''];
    const { waiting } = await onReadyPod(['-q'], 'printf "[%s]" "$@"', ...args);
    const { code, stdout, stderr } = await waiting;
    assert.deepEqual([code, stdout, stderr], [0, '', args.map((arg) => `[${arg}]`).join('')]);
  });

  test('fails a wait in which all is ready, in each report, and its arguments stay out', async () => {
    const { waiting, read } = await onReadyPod(['--report=r.xml', '--report=r.json'], 'exit 5', 'password=hunter2');
    const { code, stdout, stderr } = await waiting;
    assert.equal(code, 3);
    for (const text of [stdout, read('r.xml'), read('r.json')]) assert.match(text, /sh exited with code 5/);
    assert.match(read('r.xml'), /failures="1"/);
    assert.doesNotMatch(stdout + stderr + read('r.xml') + read('r.json'), /hunter2/);
  });

  test('is followed by a fresh read, even in a single check', async () => {
    for (const timeout of ['0', '3s']) {
      const { waiting } = await onReadyPod([`--timeout=${timeout}`], 'kubectl delete pod/web --force');
      const { code, stdout } = await waiting;
      assert.notEqual(code, 0);
      assert.match(stdout, /0 of 1 ready/);
    }
  });

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    test(`gets ${signal} once, as does what it started, and may tidy up`, async () => {
      const script = `trap 'echo ${signal} >> got' ${signal.slice(3)}; sh -c 'echo started; exec sleep 600'; echo tidied >> got`;
      const { waiting, read } = await onReadyPod([], script);
      await waiting.shows(/started/);
      waiting.child.kill(signal);
      assert.equal((await waiting).code, 130);
      assert.equal(read('got'), `${signal}\ntidied\n`);
    });
  }

  test('can prompt at a terminal, and gets its Ctrl+C once', async () => {
    const { kubeconfig } = await scene();
    const cwd = folderWith({
      'deploy.cjs': `
        let count = 0;
        process.on('SIGINT', () => count++ || setTimeout(() => process.exit(console.log('interrupts: ' + count)), 500));
        console.log('answer:', require('child_process').execSync('head -1 /dev/tty').toString());
        setInterval(() => {}, 1000);`,
    });
    const line = `exec '${userNode}' '${cliPath}' pod/web -- '${userNode}' deploy.cjs`;
    const running = run('script', ['-qec', line, '/dev/null'], {
      cwd,
      env: { ...process.env, KUBECONFIG: kubeconfig },
    });
    let shown = '';
    running.child.stdout.on('data', (text) => (shown += text));
    running.child.stdin.write('yes\n');
    await until(() => shown.includes('answer: yes'));
    running.child.stdin.write('\x03');
    assert.equal((await running.catch((error) => error)).code, 130);
    assert.match(shown, /interrupts: 1.*Cancelled/s);
  });

  test('is ended at the deadline', async () => {
    const { code, stdout } = await (await onReadyPod(['--timeout=5s'], 'sleep 600')).waiting;
    assert.equal(code, 1);
    assert.match(stdout, /sh was still running, and was ended/);
  });

  test('is not waited for beyond its exit, though a child of its own lives on', async () => {
    const { waiting, read } = await onReadyPod([], 'sleep 600 >/dev/null 2>&1 & echo $! > pid');
    await until(() => !waiting.isRunning());
    process.kill(Number(read('pid')));
    assert.equal((await waiting).code, 0);
  });

  test('is not run after bad input, or when the cluster rejects us', async () => {
    for (const [flag, expected] of [
      ['--for=redy', 2],
      ['--report=r.txt', 2],
      ['--token=wrong', 4],
    ]) {
      const { waiting, has } = await onReadyPod([flag], 'touch ran');
      assert.deepEqual([(await waiting).code, has('ran')], [expected, false]);
    }
  });

  test('must exist, and comes only from the command line of a wait', async () => {
    const cwd = folderWith({ 'kubeready.yaml': 'version: 1\nwaits:\n  app: { deploy: [touch, ran] }\n' });
    const cases = [
      [['pods', '--'], /must be followed by/],
      [['pods', '--', 'no-such-program'], /"no-such-program" was not found on the PATH/],
      [['pods', '--', 'helm upgrade --set password=hunter2'], /"helm …" was not found.*No shell reads it/],
      [['status', '--', 'touch', 'ran'], /status runs no command/],
      [['run', 'app'], /deploy/],
    ];
    for (const [args, pattern] of cases) {
      const { code, stderr } = await kubeready(args, { cwd });
      assert.equal(code, 2);
      assert.match(stderr, pattern);
    }
    assert.ok(!existsSync(join(cwd, 'ran')));
  });
});
