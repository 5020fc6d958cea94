// Real Ansible. Each function gives the folder of its programs. It imports nothing from node_modules.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { environment, installWithApt } from './tools.mjs';

/** ansible-core 2.20, with kubernetes.core 6.3 and the Python client that it needs. */
export const newestAnsible = async () => join(await environment(['ansible=13.4.0', 'python-kubernetes=35.0.0']), 'bin');

/** The system's, which on Debian 12 is ansible-core 2.14. Where there is none to be had, conda-forge's oldest. */
export async function oldestAnsible() {
  const isInstalled = () => existsSync('/usr/bin/ansible-playbook');
  if (!isInstalled()) await installWithApt('ansible');
  return isInstalled() ? '/usr/bin' : join(await environment(['ansible=8.1.0']), 'bin');
}
