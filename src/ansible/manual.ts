// What `ansible-doc` shows. The options come from the tables that the modules read them by.
import { toJsonSchema, type JsonSchema } from '@valibot/to-json-schema';
import { connectionOptions, proxyHeaderOptions, variableFor } from '../definition/playbook-connection.ts';
import { conditionOptions, defaultWaitSeconds, infoOptions, waitOptions } from '../definition/playbook-options.ts';
import type { Option } from '../definition/playbook-values.ts';
import { definitionSchema } from '../definition/schema.ts';

type Entry = string | { description: string; default?: unknown; required?: boolean; suboptions?: object };

function documented<Table extends Record<string, Option>>(table: Table, entries: Record<keyof Table, Entry>) {
  const options = Object.entries(table).map(([name, option]) => {
    const entry = entries[name];
    const own = typeof entry === 'string' ? { description: entry } : entry;
    return [name, { ...option, ...(option.type === 'list' && { elements: 'str' }), ...own }] as const;
  });
  return Object.fromEntries(options);
}

const connection = documented(connectionOptions, {
  kubeconfig:
    'A path, several joined as in KUBECONFIG, or a kubeconfig as a dictionary. Left out, it is found as by kubectl.',
  context: "The kubeconfig's context. Left out, the current one.",
  host: "The API server's URL. With a token, a password or a client certificate beside it, no kubeconfig is read.",
  api_key: 'A bearer token.',
  username: 'A user name for basic authentication.',
  password: 'The password of C(username).',
  client_cert: 'The file of a client certificate.',
  client_key: "The file of that certificate's key.",
  ca_cert: 'The file of the authorities that may sign for the server.',
  validate_certs: "Whether the server's certificate is verified.",
  proxy: "An http, https or socks5 URL. Left out, the kubeconfig's proxy-url or HTTPS_PROXY applies.",
  no_proxy: 'Hosts, domains and address ranges that are reached without a proxy.',
  proxy_headers: {
    description: 'What an HTTP proxy is told.',
    suboptions: documented(proxyHeaderOptions, {
      proxy_basic_auth: 'USER:PASSWORD, for the Proxy-Authorization header.',
      basic_auth: 'USER:PASSWORD, for the Authorization header.',
      user_agent: 'The User-Agent header.',
    }),
  },
  persist_config: 'Has no effect, since no token in a kubeconfig is renewed. True gives a warning.',
  impersonate_user: 'The user to act as.',
  impersonate_groups: 'The groups to act as.',
});

const common = {
  author: 'Kube Ready',
  requirements: ['Node 20 or later, on the PATH of the host or named by C(ansible_node_interpreter)'],
  notes: [
    'It only reads, so it works the same in check mode.',
    `A connection option that is left out is taken from its variable, such as ${variableFor('context')} or ${variableFor('api_key')}.`,
    'It takes the C(module_defaults) of C(group/kubeready.core.k8s) and of C(group/kubernetes.core.k8s).',
  ],
};

const returned = (type: string, description: string, when = 'always') => ({ type, description, returned: when });

const k8sInfo = {
  DOCUMENTATION: {
    module: 'k8s_info',
    short_description: 'Read Kubernetes objects, or wait until they are ready',
    description: [
      'Takes the options of C(kubernetes.core.k8s_info), and returns the same objects.',
      'With C(wait) it waits through absence, never succeeds on nothing, and on failure says which objects are not ready and why.',
    ],
    ...common,
    options: {
      ...documented(infoOptions, {
        kind: { description: 'A kind, its plural or its short name.', required: true },
        api_version: { description: 'Where the kind is served. A version alone stands for any group.', default: 'v1' },
        name: 'The name of one object.',
        namespace: 'Left out, every namespace.',
        label_selectors: 'Label selectors, all of which must match.',
        field_selectors: 'Field selectors, all of which must match.',
        hidden_fields:
          'Paths to drop from the objects, such as C(metadata.managedFields) or C(spec.containers[0].env).',
        metadata_only: { description: "Return only each object's metadata.", default: false },
        wait: { description: 'Wait until at least one object matches, and all that do are ready.', default: false },
        wait_timeout: { description: 'Seconds to wait, for all objects together.', default: defaultWaitSeconds },
        wait_sleep: 'Has no effect, since changes are watched and not polled.',
        wait_condition: {
          description: 'A condition to wait for, in place of being ready.',
          suboptions: documented(conditionOptions, {
            type: "The condition's type.",
            status: { description: 'True, False or Unknown.', default: 'True' },
            reason: 'The reason that it must have.',
          }),
        },
      }),
      ...connection,
    },
  },
  EXAMPLES: `
- name: Wait for the web Pods
  kubeready.core.k8s_info:
    kind: Pod
    namespace: shop
    label_selectors: [app=web]
    wait: true
  register: web
`,
  RETURN: {
    resources: returned('list', 'The objects, whole, with the values of Secrets. Also after a timeout.'),
    api_found: returned('bool', 'Whether the cluster serves the kind.', 'unless the task fails before it has asked'),
    msg: returned('str', 'The report of a wait, or what went wrong.', 'with wait, on failure, or for an unknown kind'),
  },
};

const typeNames: Record<string, string> = { string: 'str', boolean: 'bool', array: 'list' };
const keys = toJsonSchema(definitionSchema, { errorMode: 'ignore' }).properties as Record<string, JsonSchema>;
const definition = Object.entries(keys).map(([key, { type, description }]) => {
  const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return [
    name,
    { description, type: typeNames[String(type)] ?? 'raw', ...(name !== key && { aliases: [key] }) },
  ] as const;
});

const wait = {
  DOCUMENTATION: {
    module: 'wait',
    short_description: 'Wait until Kubernetes resources, manifests or Helm releases are ready',
    description: [
      "Takes the keys of a Kube Ready wait definition, and returns the wait's result.",
      'The task fails unless the outcome is C(ready).',
    ],
    ...common,
    options: {
      ...Object.fromEntries(definition),
      ...documented(waitOptions, {
        objects: { description: 'Add the objects to the result, with the values of Secrets hidden.', default: false },
        logs: { description: "Quote containers' logs in the causes.", default: true },
        rules: 'What ready means for your own kinds, as in kubeready.yaml.',
        chdir: 'The folder on the host that the paths of manifests start from.',
      }),
      ...connection,
    },
  },
  EXAMPLES: `
- name: Wait for a release and a manifest
  kubeready.core.wait:
    namespace: shop
    timeout: 10m
    targets:
      - helm_release: shop
      - manifest: k8s/
`,
  RETURN: {
    outcome: returned('str', 'One of ready, timeout, failed and error.'),
    ready: returned('int', 'How many resources are ready.', 'once the wait has started'),
    total: returned('int', 'How many were waited for.', 'once the wait has started'),
    resources: returned('list', 'Each resource, with its state, summary and causes.'),
    notes: returned('list', 'Remarks on the wait as a whole.', 'once the wait has started'),
    msg: returned('str', 'The report.'),
  },
};

export const manual = { k8s_info: k8sInfo, wait };
