/** A `describe` whose tests spend their time waiting. Each is reported in turn, while the next few already run. */
export function concurrently(title, declare, atOnce = 5) {
  describe(title, () => {
    const bodies = [];
    const runs = [];
    declare((name, body) => {
      const index = bodies.push(body) - 1;
      it(name, () => {
        for (let next = index; next < Math.min(index + atOnce, bodies.length); next++)
          (runs[next] ??= bodies[next]()).catch(() => {});
        return runs[index];
      });
    });
    after(() => Promise.allSettled(runs));
  });
}
