import { reference, uniqueName } from './api.mjs';
import { until } from './until.mjs';

/** Gives `user` the RBAC `rules`, in one namespace or in all, and resolves to the binding once the server obeys it. */
export async function grant(api, user, rules, namespace) {
  const apiGroup = 'rbac.authorization.k8s.io';
  const kind = namespace ? 'Role' : 'ClusterRole';
  const name = uniqueName(user);
  // The role also allows a made-up resource: asking about that one works whatever `rules` holds, even nothing.
  const marker = { apiGroups: ['sandbox.kubeready.dev'], resources: [name], verbs: ['get'] };
  await api.create({ ...reference(`${apiGroup}/v1`, kind, name, namespace), rules: [...rules, marker] });
  const binding = await api.create({
    ...reference(`${apiGroup}/v1`, `${kind}Binding`, name, namespace),
    roleRef: { apiGroup, kind, name },
    subjects: [{ apiGroup, kind: 'User', name: user }],
  });
  const review = {
    ...reference('authorization.k8s.io/v1', 'SubjectAccessReview'),
    spec: { user, resourceAttributes: { namespace, group: marker.apiGroups[0], resource: name, verb: 'get' } },
  };
  await until(async () => (await api.create(review)).status.allowed, `the rights of ${user}`);
  return binding;
}
