/** Now, in the whole seconds that most Kubernetes times have. */
export const timestamp = () => new Date().toISOString().replace(/\.\d+/, '');

/** Now, as a Lease wants it. */
export const microTimestamp = () => new Date().toISOString().replace('Z', '000Z');
