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

function row({ name, state, result, cause, spans }) {
  const parts = spans.map((span) =>
    placed(element('span', { className: `span ${span.state}`, title: span.label }), span.from, span.to),
  );
  const ariaLabel = spans.map(({ label }) => label).join(', then ');
  return element(
    'tr',
    {},
    element('th', { scope: 'row', title: name }, name),
    element(
      'td',
      {},
      element('div', { className: 'bar', role: 'img', ariaLabel }, ...parts),
      cause ? element('div', { className: 'cause' }, cause) : '',
    ),
    element('td', { className: state === 'ready' ? 'result' : 'result unready' }, result),
  );
}

function legend(bars) {
  const states = new Set(bars.flatMap(({ spans }) => spans.map(({ state }) => state)));
  const keys = [...states].map((state) => element('li', {}, element('span', { className: `key ${state}` }), state));
  return element('ul', { className: 'legend', ariaHidden: 'true' }, ...keys);
}

function table({ ticks, bars }) {
  const marks = ticks.map(({ at, label }) => placed(element('span', { className: 'tick' }, label), at));
  const head = element(
    'tr',
    {},
    element('th', { scope: 'col' }, 'Resource'),
    element('th', { scope: 'col', ariaLabel: 'States over time' }, element('div', { className: 'axis' }, ...marks)),
    element('th', { scope: 'col' }, 'Result'),
  );
  return element('table', {}, element('thead', {}, head), element('tbody', {}, ...bars.map(row)));
}

window.addEventListener('message', ({ data: timeline }) => {
  const { headline, answer, bars, omitted } = timeline;
  document
    .querySelector('main')
    .replaceChildren(
      element('h1', {}, headline),
      element('p', {}, answer),
      legend(bars),
      table(timeline),
      omitted > 0 ? element('p', {}, `${omitted} more took no longer than these.`) : '',
    );
});
acquireVsCodeApi().postMessage('loaded');
