/** Now, or some seconds ago, in the whole seconds that most Kubernetes times have. */
export const timestamp = (secondsAgo = 0) =>
  new Date(Date.now() - secondsAgo * 1000).toISOString().replace(/\.\d+/, '');

/** Now, as a Lease wants it. */
export const microTimestamp = () => new Date().toISOString().replace('Z', '000Z');
