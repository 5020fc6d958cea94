import type { NetworkFact } from '../../diagnosis/facts.ts';
import { refOf } from '../../kubernetes/object.ts';
import { firstFew } from '../../text/words.ts';
import { didYouMean, meantLabel, type FactWords } from './diagnosed.ts';

export const networkWords: FactWords<NetworkFact> = {
  NoEndpoints: () => ({ title: 'No serving endpoint', message: 'it has no serving endpoint' }),
  NoPods({ selector, workloads, isScaledToZero, label }) {
    const makers = workloads.map(({ kind, name }) => refOf(kind, name)).join(', ');
    return {
      title: `No Pod matches: ${label ? `${label.key}=${label.value}` : selector}`,
      message: `selector ${selector} matches no Pod${makers && `: ${makers} ${isScaledToZero ? 'is scaled to 0 replicas' : 'has made none yet'}`}`,
      hint: meantLabel(label),
    };
  },
  TargetPortNotFound: ({ port }, { suggestion }) => ({
    title: `Target port not found: ${port}`,
    message: `its Pods have no port named "${port}"`,
    hint: didYouMean(suggestion),
  }),
  PortNotFound: ({ port, present }) => ({
    title: `Service port not found: ${port}`,
    message: `it has no port ${port}`,
    hint: `It has ${firstFew(present, 6)}.`,
  }),
  NoLoadBalancer: ({ hasController }) => ({
    reason: 'NoAddress',
    title: 'No address yet',
    message: 'the load balancer has no address yet',
    hint: hasController ? undefined : 'It needs a cloud provider or a load balancer controller, such as MetalLB.',
  }),
  NoIngressAddress: ({ ingressClass }) => ({
    reason: 'NoAddress',
    title: 'No address yet',
    message: ingressClass
      ? `no controller of class "${ingressClass}" has given it an address`
      : 'it names no ingress class, and no controller has given it an address',
  }),
};
