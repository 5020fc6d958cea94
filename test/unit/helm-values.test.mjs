import assert from 'node:assert/strict';
import { learnValues } from '../../src/kubernetes/secrets.ts';
import { Redactor } from '../../src/text/redactor.ts';

describe("a Helm release's values", () => {
  it('are hidden where they are credentials, and not where they name a Secret', () => {
    const redactor = new Redactor();
    learnValues(redactor, { db: { password: 'Quartz7Lantern', existingSecret: 'ledger-db', host: 'pg-main' } });
    assert.equal(redactor.redact('Quartz7Lantern ledger-db pg-main'), '[hidden] ledger-db pg-main');
  });
});
