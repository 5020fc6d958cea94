import type { Pod } from '../kubernetes/api.ts';
import { items, text } from '../kubernetes/fields.ts';
import type { PodContainer } from '../kubernetes/pod.ts';
import { authorOf, containerPath, specField } from './author.ts';
import { fault, type Cause, type Evidence } from './cause.ts';
import { eventMessage, newestAbout, warningsOf, withoutWrapping } from './events.ts';
import { brokenReferences } from './references.ts';

export const whichContainer = ({ name, init, spec }: PodContainer) => ({
  container: name,
  role: !init ? ('app' as const) : spec.restartPolicy === 'Always' ? ('sidecar' as const) : ('init' as const),
});

/** The kubelet reports an image volume that fails on the container, as if its own image had. */
function imageAtFault(pod: Pod, container: PodContainer, said: string) {
  const own = text(container.spec.image ?? container.status.image);
  const volume = items(pod.spec?.volumes).find(
    ({ image }) => image?.reference && image.reference !== own && said.includes(text(image.reference)),
  );
  if (!volume) return { image: own, path: [...containerPath(container), 'image'] };
  const name = text(volume.name);
  return { image: text(volume.image?.reference), volume: name, path: ['volumes', { name }, 'image', 'reference'] };
}

export function pullFailure(pod: Pod, container: PodContainer, { lookup }: Evidence): Cause[] {
  const { reason, message } = container.status.state?.waiting ?? {};
  const event = newestAbout(container.name, warningsOf(pod, lookup), /^Failed to pull image/);
  const warning = event ? eventMessage(event) : '';
  const { image, volume, path } = imageAtFault(pod, container, text(message) || warning);
  const detailOf = (raw: string) =>
    withoutWrapping(
      raw.replace(/^(Back-off pulling|Failed to (pull|inspect)) image "[^"]*"(: ErrImagePull)?(: )?/, ''),
    ).replace(`${image}: `, '');
  const quote = detailOf(text(message)) || (warning.includes(`"${image}"`) ? detailOf(warning) : '');
  const missing = brokenReferences(pod, ['pull'], lookup);
  const pullSecrets = missing.length > 0 ? undefined : items(pod.spec?.imagePullSecrets).map(({ name }) => text(name));
  return [
    fault(
      authorOf(pod),
      { type: 'PullFailed', ...whichContainer(container), reason: text(reason), image, volume, quote, pullSecrets },
      { fields: [specField(pod, path, image)] },
    ),
    ...missing,
  ];
}
