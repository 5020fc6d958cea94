import { join } from 'node:path';
import { freePort } from './loopback.mjs';
import { startProcess } from './processes.mjs';
import { tool } from './tools.mjs';

/** The programs of a control plane and their flags. Each function starts one, with its files in `folder`. */
export async function controlPlane({ folder, credentials, address, controllers }) {
  const { authority, serving, tokenFile, signingKeyFile } = credentials;
  const port = await freePort(address);
  const server = `https://${address}:${port}`;
  const etcdUrl = `http://127.0.0.1:${await freePort()}`;
  const peerUrl = `http://127.0.0.1:${await freePort()}`;

  async function start(name, flags) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    return startProcess(await tool(name), args, { log: join(folder, `${name}.log`) });
  }

  const controllerFlags = (kubeconfig) => ({
    kubeconfig,
    'leader-elect': false,
    'secure-port': 0,
    'kube-api-qps': 200,
    'kube-api-burst': 400,
  });

  return {
    server,
    etcd: () =>
      start('etcd', {
        'data-dir': join(folder, 'etcd'),
        'unsafe-no-fsync': true,
        'listen-client-urls': etcdUrl,
        'advertise-client-urls': etcdUrl,
        'listen-peer-urls': peerUrl,
        'initial-advertise-peer-urls': peerUrl,
        'initial-cluster': `default=${peerUrl}`,
      }),
    apiServer: () =>
      start('kube-apiserver', {
        'etcd-servers': etcdUrl,
        'bind-address': address,
        'advertise-address': address,
        'secure-port': port,
        // The reconciler refuses to publish a loopback address.
        'endpoint-reconciler-type': 'none',
        'tls-cert-file': serving.certFile,
        'tls-private-key-file': serving.keyFile,
        'client-ca-file': authority.certFile,
        'token-auth-file': tokenFile,
        'authorization-mode': 'RBAC',
        'service-account-key-file': signingKeyFile,
        'service-account-signing-key-file': signingKeyFile,
        'service-account-issuer': server,
        'service-cluster-ip-range': '198.18.0.0/16',
        'kubelet-preferred-address-types': 'InternalIP',
        // With this etcd, a watch that gives no version otherwise ends in a 504.
        'feature-gates': 'WatchList=false',
        // With no controllers, nothing makes the ServiceAccount that this plugin demands for every Pod.
        ...(!controllers && { 'disable-admission-plugins': 'ServiceAccount' }),
      }),
    controllerManager: (kubeconfig) =>
      start('kube-controller-manager', {
        ...controllerFlags(kubeconfig),
        'service-account-private-key-file': signingKeyFile,
        'root-ca-file': authority.certFile,
        // It creates this folder, by default one that only root may write to.
        'flex-volume-plugin-dir': join(folder, 'volume-plugins'),
        // A claim that misses its first chance to bind waits this long for the next.
        'pvclaimbinder-sync-period': '1s',
      }),
    scheduler: (kubeconfig) => start('kube-scheduler', controllerFlags(kubeconfig)),
  };
}
