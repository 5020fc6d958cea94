import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startCluster } from '../../sandbox/cluster.mjs';
import { projectRoot } from '../../sandbox/editor.mjs';
import { temporaryFolder } from '../../sandbox/processes.mjs';
import { fixture, openWorkbench } from './workbench.mjs';

/**
 * Gives the tests of a `describe` one window, on a cluster with controllers. Each test finds it empty, and has a
 * namespace of its own, which is also its context's.
 */
export function sharedWindow(version) {
  const scene = {
    create: (object) => scene.api.create({ ...object, metadata: { ...object.metadata, namespace: scene.namespace } }),
    /** Rewrites the kubeconfig that the editor reads, with the options of `writeKubeconfig`. */
    connect: (options) =>
      copyFileSync(scene.cluster.writeKubeconfig({ namespace: scene.namespace, ...options }), scene.kubeconfig),
    write(file, text) {
      const path = join(scene.ui.folder, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      return path;
    },
  };
  before(async function () {
    this.timeout(300_000);
    const cluster = (scene.cluster = await startCluster({ controllers: true }));
    const kubeconfig = cluster.writeKubeconfig();
    const ui = await openWorkbench({
      folder: temporaryFolder('workspace'),
      env: { ...cluster.env, KUBECONFIG: kubeconfig },
      extensionPaths: [projectRoot, fixture('kubernetes-tools')],
      version,
    });
    Object.assign(scene, { api: cluster.api, kubeconfig, ui });
  });
  beforeEach(async () => {
    scene.namespace = await scene.api.namespace();
    scene.connect();
    await scene.ui.reset();
  });
  afterEach(async function () {
    const { state, title } = this.currentTest;
    const path = join(projectRoot, 'test-results', `${title.replace(/\W+/g, '-')}.png`);
    if (state === 'failed') await scene.ui.page.screenshot({ path });
  });
  after(() => Promise.all([scene.ui?.stop(), scene.cluster?.stop()]));
  return scene;
}
