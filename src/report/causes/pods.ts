import type { Demand, PodFact } from '../../diagnosis/facts.ts';
import { conditionText } from '../../readiness/verdict.ts';
import { firstFew, listed } from '../../text/words.ts';
import { meantLabel, saying, sentences, type FactWords } from './diagnosed.ts';

const pairs = (labels: Record<string, string>) => Object.entries(labels).map(([key, value]) => `${key}=${value}`);

function demandWords(demand: Demand): { title: string; hint: string | undefined } {
  switch (demand.of) {
    case 'label': {
      const label = `${demand.label.key}=${demand.label.value}`;
      return {
        title: `No node with ${label}`,
        hint: sentences(`No node has the label ${label}.`, meantLabel(demand.label)),
      };
    }
    case 'labels':
      return {
        title: 'No node matches its selector',
        hint: `It asks for a node with ${listed(pairs(demand.labels))}.`,
      };
    case 'resource': {
      const { resource, requests } = demand;
      const each = requests.map(({ container, amount }) => (container ? `${amount} for "${container}"` : amount));
      return {
        title: `No room for ${resource}: ${requests[0]!.amount}`,
        hint: `It requests ${resource}: ${listed(each)}.`,
      };
    }
    case 'toleration':
      return {
        title: `Taint in the way: ${demand.taints[0]}`,
        hint: `It does not tolerate ${firstFew(demand.taints)}.`,
      };
    case 'hostPorts':
      return {
        title: `Host port taken: ${demand.ports.join(', ')}`,
        hint: `It needs host port ${listed(demand.ports)}.`,
      };
    case 'neighbours': {
      const { selector, topologyKey, isAvoided } = demand;
      return {
        title: `Must ${isAvoided ? 'avoid' : 'be near'} ${selector}`,
        hint: `It ${isAvoided ? 'may not' : 'must'} share its ${topologyKey} with a Pod that has ${selector}.`,
      };
    }
    case 'volumeNode':
      return {
        title: `Volume out of reach: ${demand.claim}`,
        hint: `The volume of claim "${demand.claim}" needs a node with ${listed(demand.terms, 'or')}.`,
      };
    case 'topology':
      return {
        title: `No node with ${demand.keys[0]}`,
        hint: `Its nodes must have the label ${demand.keys.join(' and ')}.`,
      };
  }
}

export const podWords: FactWords<PodFact> = {
  Unschedulable({ quote, demands }) {
    const words = demands.map(demandWords);
    return {
      title: words[0]?.title ?? `No node fits: ${quote.replace(/^\d+\/\d+ nodes are available: /, '')}`,
      message: `cannot be scheduled: ${quote}`,
      hint: sentences(
        ...words.map(({ hint }) => hint),
        quote.includes('were unschedulable') && 'A node is unschedulable while it is cordoned.',
      ),
    };
  },
  NodeOnItsWay: ({ quote }) => ({
    title: 'Waiting for a new node',
    message: `a node is on its way from the autoscaler${saying(quote)}`,
  }),
  NoScaleUp: ({ quote }) => ({
    title: 'Autoscaler adds no node',
    message: `the autoscaler adds no node${saying(quote)}`,
  }),
  Preempting: ({ node }) => ({
    title: `Waiting for room on ${node}`,
    message: `waiting for Pods of lower priority to leave node "${node}"`,
  }),
  SchedulingGated: ({ gates }) => ({
    title: `Gated: ${gates.join(', ')}`,
    message: `held by scheduling gate ${gates.join(', ')}`,
  }),
  NotScheduled: ({ scheduler }) => ({
    title: `Waiting for ${scheduler}`,
    message: `waiting for scheduler "${scheduler}"`,
    hint: scheduler === 'default-scheduler' ? undefined : 'Only a running scheduler of that name can give it a node.',
  }),
  NodeNotFound: ({ node }) => ({ title: `Node not found: ${node}`, message: `its node "${node}" does not exist` }),
  NodeNotReady: ({ status, reason, quote }, { subject }) => ({
    title: `Node not ready: ${subject.name}`,
    message: `the node is not ready: ${conditionText({ type: 'Ready', status, reason, message: quote })}`,
  }),
  ReadinessGate: ({ gate, status, reason, quote }) => ({
    reason: 'ReadinessGatesNotReady',
    title: `Gate not passed: ${gate}`,
    message: status
      ? `readiness gate ${conditionText({ type: gate, status, reason, message: quote })}`
      : `nothing has set readiness gate "${gate}"`,
  }),
  PodFailed: ({ reason, quote }) => ({ reason, title: reason + saying(quote), message: reason + saying(quote) }),
  PodLost: ({ how, reason, quote }) => ({
    reason,
    title: { rejected: `Rejected by node: ${reason}`, evicted: `Evicted: ${quote}`, deleted: quote }[how],
    message: `${{ rejected: `rejected by its node (${reason})`, evicted: 'was evicted', deleted: 'before it was deleted' }[how]}: ${quote}`,
  }),
  ContainerCreating: () => ({ title: 'Creating containers', message: 'creating containers' }),
  NotReported: () => ({
    reason: 'Pending',
    title: 'Waiting for the kubelet',
    message: 'the kubelet has not reported on it yet',
  }),
};
