// Show What Changed: the editor's diff of the cluster against the file, or of the last good revision against this one.
import { commands, window } from 'vscode';
import { hasType } from '../../diagnosis/cause.ts';
import { refOf } from '../../kubernetes/object.ts';
import { objectsYaml } from '../../report/objects.ts';
import { sentence } from '../../text/words.ts';
import { readComparisons, type Comparison } from '../../wait/comparisons.ts';
import { inert } from '../inert.ts';
import { reading, type Target } from './target.ts';

function sidesOf(comparison: Comparison, { wait }: Target): [string, string] {
  if (comparison.of === 'file') return ['cluster', wait.plan.releases.length > 0 ? 'release' : 'file'];
  const { revision, currentRevision, isServing } = comparison;
  return [`revision ${revision}${isServing ? ' (last good)' : ''}`, `revision ${currentRevision}`];
}

async function chosen(all: Comparison[], target: Target): Promise<Comparison | undefined> {
  const { cause } = target;
  const meant = cause && all.find(({ of }) => (of === 'file') === hasType(cause, 'NotApplied'));
  if (meant || all.length === 1) return meant ?? all[0];
  const choices = all.map((comparison) => ({ label: sidesOf(comparison, target).join(' ↔ '), comparison }));
  return (await window.showQuickPick(choices, { placeHolder: 'Compare which?' }))?.comparison;
}

export async function showChanges(target: Target): Promise<void> {
  const { wait, ref, resource, read, shelf } = target;
  const name = refOf(ref.kind, ref.name);
  const declared = resource?.declared?.object;
  const answer = await reading(() => readComparisons(wait.access, ref, declared, read));
  if (answer.is !== 'found')
    throw new Error(answer.is === 'unreadable' ? sentence(answer.why) : `${name} no longer exists.`);
  const { all, unread } = answer.value;
  if (all.length === 0) {
    const matches = declared ? `${name} holds all that its file sets. ` : '';
    const revisions = unread ? sentence(unread) : `${declared ? 'It' : name} has no earlier revision.`;
    return void window.showInformationMessage(inert(matches + revisions));
  }
  const comparison = await chosen(all, target);
  if (!comparison) return;
  const sides = sidesOf(comparison, target);
  const [before, after] = [comparison.before, comparison.after].map((object, index) =>
    shelf.put(wait, ref, `${ref.name}.${ref.kind.toLowerCase()}.${sides[index]}.yaml`, objectsYaml([object])),
  );
  await commands.executeCommand('vscode.diff', before, after, inert(`${ref.name}: ${sides.join(' ↔ ')}`));
}
