// Building the page. Names and values from the world only ever become text nodes.

export const $ = id => document.getElementById(id);

// el('div.card', child, ...) makes an element. A child that is a string is text.
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children);
  return node;
}

// Leaving equal text alone keeps what the user has marked in it.
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

// Gives parent one child for each item. make(item) returns [node, update]. A child lasts as long as its
// key does, so that a refresh neither takes the focus nor swallows a click.
export function sync(parent, items, keyOf, make) {
  const old = parent.synced ?? new Map();
  const entries = items.map(item => [keyOf(item), item]);
  parent.synced = new Map(entries.map(([key, item]) => [key, old.get(key) ?? make(item)]));
  for (const [key, [node]] of old) {
    if (!parent.synced.has(key)) node.remove();
  }
  let next = parent.firstChild;
  for (const [key, item] of new Map(entries)) {
    const [node, update] = parent.synced.get(key);
    update?.(item);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

export function button(spec, text, onclick) {
  return Object.assign(el('button' + spec, text), {onclick});
}

// Returns a bar, and a function that sets its share from 0 to 1.
export function bar() {
  const filled = el('i');
  return [el('div.bar', filled), share => { filled.style.width = `${100 * (share || 0)}%`; }];
}

// Sizes a canvas for the screen, and returns its cleared context in CSS pixels.
export function contextOf(canvas) {
  const ratio = devicePixelRatio;
  const width = Math.round(canvas.clientWidth * ratio), height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const context = canvas.getContext('2d');
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

let toastTimer;

export function toast(message) {
  Object.assign($('toast'), {textContent: message, hidden: false});
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { $('toast').hidden = true; }, 5000);
}

export const clamp = (x, least, most) => Math.min(Math.max(x, least), most);
export const count = n => n.toLocaleString('en');

export function short(x) {
  if (x === null) return 'not finite';
  if (Number.isInteger(x) && Math.abs(x) < 1e12) return count(x);
  return Math.abs(x) >= 1e9 || Math.abs(x) < 1e-3 ? x.toExponential(2) : x.toLocaleString('en', {maximumSignificantDigits: 4});
}

function scaled(x, units) {
  let unit = 0;
  for (; x >= 999.5 && unit < units.length - 1; unit++) x /= 1000;
  return `${unit && x < 999.5 ? x.toPrecision(3) : Math.round(x)} ${units[unit]}`;
}

export const duration = ns => scaled(ns, ['ns', 'µs', 'ms', 's']);
export const bytes = n => scaled(n, ['B', 'kB', 'MB', 'GB', 'TB']);
