import assert from 'node:assert/strict';
import { upgradedRelease } from '../../src/terminal/helm-command.ts';

describe('the release that a command upgrades', () => {
  for (const [line, release] of Object.entries({
    'helm upgrade --install shop ./chart -n shop': 'shop',
    'helm -n shop upgrade -f values.yaml --set=a=b addon shop': 'addon',
    'helm rollback shop 2': 'shop',
    'helm diff upgrade shop chart': undefined,
    'helmfile install shop': undefined,
  })) {
    const [program, ...args] = line.split(' ');
    it(`is ${release ?? 'none'} for ${line}`, () => assert.equal(upgradedRelease(program, args), release));
  }
});
