import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ignoreStatus } from './client.mjs';
import { until } from './until.mjs';

const patchTypes = {
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
  json: 'application/json-patch+json',
};

export const uniqueName = (prefix) => `${prefix}-${randomBytes(4).toString('hex')}`;

/** Enough of an object to address it, or, with no name, its kind. */
export const reference = (apiVersion, kind, name, namespace) => ({ apiVersion, kind, metadata: { name, namespace } });

/** An administrator's operations on plain objects of any kind. */
export function createApi({ request, stream }, { controllers }) {
  const discovered = new Map();

  async function discover({ apiVersion, kind }) {
    const key = `${apiVersion} ${kind}`;
    if (!discovered.has(key)) {
      const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
      const { resources } = await request('GET', root);
      const found = resources.find((resource) => resource.kind === kind && !resource.name.includes('/'));
      if (!found) throw Object.assign(new Error(`The server has no kind ${key}`), { status: 404 });
      discovered.set(key, { ...found, root, hasStatus: resources.some(({ name }) => name === `${found.name}/status`) });
    }
    return discovered.get(key);
  }

  async function collectionPath(object, fallbackNamespace) {
    const { root, name, namespaced } = await discover(object);
    const namespace = namespaced && (object.metadata?.namespace ?? fallbackNamespace);
    return namespace ? `${root}/namespaces/${namespace}/${name}` : `${root}/${name}`;
  }

  const objectPath = async (object) => `${await collectionPath(object, 'default')}/${object.metadata.name}`;
  const queryPath = async (object, query) => `${await collectionPath(object)}?${new URLSearchParams(query)}`;

  /** The server drops the status of most kinds from a create or an apply. */
  const withStatus = (written, { status }) => (status ? api.setStatus(written, status) : written);

  const api = {
    request,

    async create(object) {
      return withStatus(await request('POST', await collectionPath(object, 'default'), { body: object }), object);
    },

    async createMany(objects, { concurrency = 16 } = {}) {
      const created = [];
      const queue = objects.entries();
      const work = async () => {
        for (const [index, object] of queue) created[index] = await api.create(object);
      };
      await Promise.all(Array.from({ length: concurrency }, work));
      return created;
    },

    async apply(object) {
      const path = `${await objectPath(object)}?fieldManager=sandbox&force=true`;
      const body = {
        ...object,
        metadata: { ...object.metadata, managedFields: undefined, resourceVersion: undefined },
      };
      return withStatus(await request('PATCH', path, { body, type: 'application/apply-patch+yaml' }), object);
    },

    /** Resolves to `undefined` when the object does not exist. */
    async get(object) {
      return request('GET', await objectPath(object)).catch(ignoreStatus(404));
    },

    /** Lists the kind of `like`, in its namespace if it has one. */
    async list(like, query = {}) {
      const { items } = await request('GET', await queryPath(like, query));
      return items.map((item) => ({ apiVersion: like.apiVersion, kind: like.kind, ...item }));
    },

    /** Calls `onEvent` for what exists and for every change, through restarts of the server, until `signal` aborts. */
    async follow(like, query, onEvent, signal) {
      while (!signal.aborted) {
        try {
          for await (const event of stream(await queryPath(like, { ...query, watch: true }), signal)) {
            if (event.type !== 'ERROR') onEvent(event);
          }
        } catch {
          await sleep(200);
        }
      }
    },

    async patch(object, body, { type = 'merge', subresource } = {}) {
      const path = (await objectPath(object)) + (subresource ? `/${subresource}` : '');
      return request('PATCH', path, { body, type: patchTypes[type] });
    },

    /** Replaces the whole status. */
    async setStatus(object, status) {
      const subresource = (await discover(object)).hasStatus ? 'status' : undefined;
      return api.patch(object, [{ op: 'add', path: '/status', value: status }], { type: 'json', subresource });
    },

    /** With `force`, neither finalizers nor a grace period hold the object. */
    async remove(object, { force = false } = {}) {
      const body = { propagationPolicy: 'Background', gracePeriodSeconds: force ? 0 : undefined };
      await request('DELETE', await objectPath(object), { body }).catch(ignoreStatus(404));
      if (force) await api.patch(object, { metadata: { finalizers: null } }).catch(ignoreStatus(404));
    },

    /** Creates a namespace that Pods can be made in, and resolves to its name. */
    async namespace(name = uniqueName('test')) {
      await api.create(reference('v1', 'Namespace', name));
      const account = reference('v1', 'ServiceAccount', 'default', name);
      if (controllers) await until(() => api.get(account), `the default ServiceAccount of ${name}`);
      return name;
    },

    /** Creates a CRD that accepts any fields, and resolves to `{ apiVersion, kind }` once it is served. */
    async defineKind({ group, kind, version = 'v1', scope = 'Namespaced', status = true, ...names }) {
      const { plural = `${kind.toLowerCase()}s` } = names;
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      const served = { name: version, served: true, storage: true, schema, subresources: status ? { status: {} } : {} };
      await api.create({
        ...reference('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural}.${group}`),
        spec: { group, scope, names: { ...names, kind, plural }, versions: [served] },
      });
      const like = { apiVersion: `${group}/${version}`, kind };
      discovered.delete(`${like.apiVersion} ${kind}`);
      await until(() => api.list(like).catch(ignoreStatus(404, 429, 503)), `${kind} to be served`);
      return like;
    },
  };
  return api;
}
