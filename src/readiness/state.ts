/** Every state, the worst first. */
export const states = ['failed', 'blocked', 'missing', 'terminating', 'unknown', 'progressing', 'ready'] as const;

export type State = (typeof states)[number];

/** Orders states, the worst first. */
export const compareStates = (a: State, b: State) => states.indexOf(a) - states.indexOf(b);

/** How a wait ends. */
export type Outcome = 'ready' | 'timeout' | 'failed' | 'error' | 'cancelled';
