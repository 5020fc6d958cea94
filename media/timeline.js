/* global acquireVsCodeApi, document, window */
// Draws the timelines that the extension posts. Their text comes from the cluster, so it only ever becomes text nodes.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function placed(node, from, to) {
  node.style.left = `${from * 100}%`;
  if (to !== undefined) node.style.width = `${(to - from) * 100}%`;
  return node;
}

function row({ name, isPart, isUnready, result, totals, cause, spans }) {
  const parts = spans.map(({ kind, label, tooltip, from, to }) =>
    placed(element('span', { className: `span ${kind}`, title: tooltip }, label), from, to),
  );
  const ariaLabel = spans.map(({ label }) => label).join(', then ') || 'no time';
  return element(
    'tr',
    { className: isPart ? 'part' : 'whole' },
    element('th', { scope: 'row', title: name }, name),
    element(
      'td',
      {},
      element('div', { className: 'bar', role: 'img', ariaLabel }, ...parts),
      totals ? element('div', { className: 'totals' }, totals) : '',
      cause ? element('div', { className: 'cause' }, cause) : '',
    ),
    element('td', { className: isUnready ? 'result unready' : 'result' }, result),
  );
}

/** In the order in which they happen. Any other kind is a state, and goes by its own name. */
const phaseNames = {
  scheduling: 'scheduling',
  pull: 'image pull',
  init: 'init container',
  restarts: 'restarts',
  start: 'start until ready',
  run: 'running',
};

function legend(charts) {
  const kinds = new Set(charts.flatMap(({ bars }) => bars.flatMap(({ spans }) => spans.map(({ kind }) => kind))));
  const key = (kind) => element('li', {}, element('span', { className: `key ${kind}` }), phaseNames[kind] ?? kind);
  const ordered = [...new Set([...Object.keys(phaseNames), ...kinds])].filter((kind) => kinds.has(kind));
  return element('ul', { className: 'legend', ariaHidden: 'true' }, ...ordered.map(key));
}

function table({ ticks, bars }) {
  const marks = ticks.map(({ at, label }) => placed(element('span', { className: 'tick' }, label), at));
  const head = element(
    'tr',
    {},
    element('th', { scope: 'col' }, 'Resource'),
    element('th', { scope: 'col', ariaLabel: 'Time' }, element('div', { className: 'axis' }, ...marks)),
    element('th', { scope: 'col' }, 'Result'),
  );
  return element('table', {}, element('thead', {}, head), element('tbody', {}, ...bars.map(row)));
}

window.addEventListener('message', ({ data: timeline }) => {
  const { headline, answer, charts, omitted } = timeline;
  document
    .querySelector('main')
    .replaceChildren(
      element('h1', {}, headline),
      element('p', {}, answer),
      legend(charts),
      ...charts.flatMap((chart) => [chart.title && element('h2', {}, chart.title), table(chart)]),
      omitted > 0 ? element('p', {}, `${omitted} more have no bar. None of them kept the wait longer than these.`) : '',
    );
});
acquireVsCodeApi().postMessage('loaded');
