import assert from 'node:assert/strict';
import { isSamePath } from '../../src/programs/paths.ts';

describe('two paths', () => {
  it("are the same whatever the drive letter's case and the slashes", () =>
    assert.ok(isSamePath('C:\\shop/k8s/web.yaml', 'c:\\shop\\k8s\\web.yaml')));

  it('differ by their drive, and elsewhere than on Windows by case or by a backslash', () => {
    assert.ok(!isSamePath('c:\\shop', 'd:\\shop'));
    assert.ok(!isSamePath('/Shop', '/shop'));
    assert.ok(!isSamePath('/shop/a\\b', '/shop/a/b'));
  });
});
