import { reference } from '../api.mjs';

const storageClassName = 'fast-ssd';
const provisioner = 'sandbox.kubeready.dev/volumes';

/** Makes a volume for each claim of the StorageClass `fast-ssd`. The real controller then binds the two. */
export async function startProvisioner(api) {
  await api.create({ ...reference('storage.k8s.io/v1', 'StorageClass', storageClassName), provisioner });

  function onClaim({ type, object: { metadata, spec } }) {
    if (type === 'DELETED' || spec.storageClassName !== storageClassName || spec.volumeName) return;
    const { name, namespace, uid } = metadata;
    const volume = {
      ...reference('v1', 'PersistentVolume', `pvc-${uid}`),
      spec: {
        storageClassName,
        accessModes: spec.accessModes,
        volumeMode: spec.volumeMode,
        capacity: spec.resources.requests,
        claimRef: { name, namespace, uid },
        // Nothing mounts it, but a volume must name a source.
        hostPath: { path: `/volumes/${uid}` },
      },
    };
    // An earlier change of the claim may have made it already.
    api.create(volume).catch(() => {});
  }

  const stopping = new AbortController();
  void api.follow(reference('v1', 'PersistentVolumeClaim'), {}, onClaim, stopping.signal);
  return { stop: () => stopping.abort() };
}
