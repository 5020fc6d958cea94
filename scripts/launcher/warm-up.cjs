// Usage: node warm-up.cjs DIST FILE, in an empty folder
// Runs the command line on one ready Pod, and saves in FILE the functions that V8 compiled for it. A cache of every
// function is three times the size, and takes longer to load than it saves.
const { writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { compile } = require('./compiled.cjs');

const [dist, file] = process.argv.slice(2);
const longAgo = '2020-01-01T00:00:00Z';
const pod = {
  metadata: { name: 'web', namespace: 'default', uid: '1', creationTimestamp: longAgo },
  spec: { containers: [{ name: 'app', image: 'app:1' }] },
  status: {
    phase: 'Running',
    conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: longAgo }],
    containerStatuses: [{ name: 'app', ready: true, restartCount: 0, state: { running: { startedAt: longAgo } } }],
  },
};
const list = JSON.stringify({ kind: 'PodList', apiVersion: 'v1', metadata: { resourceVersion: '1' }, items: [pod] });
const kubeconfigFor = (port) => `current-context: a
contexts:
- name: a
  context: { cluster: a, user: a }
clusters:
- name: a
  cluster:
    server: http://127.0.0.1:${port}
users:
- name: a
  user:
    token: "none"
`;

const server = createServer((_, response) => response.end(list)).listen(0, '127.0.0.1', () => {
  writeFileSync('kubeconfig', kubeconfigFor(server.address().port));
  process.argv.splice(2, 2, 'wait', 'pod/web', '--kubeconfig=kubeconfig', '--timeout=1m');
  const script = compile(dist);
  process.on('exit', () => writeFileSync(file, script.createCachedData()));
  script.runInThisContext()(require);
  server.unref();
});
