import { spawnSync } from 'node:child_process';

/** A kubeconfig's user whose login plugin is a shell script. */
export const pluginUser = (script, more) => ({
  exec: {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: 'sh',
    args: ['-c', script],
    interactiveMode: 'Never',
    ...more,
  },
});

/** An orphan that has ended stays listed, as a zombie, where nothing reaps it. */
export const isAlive = (pid) => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());
