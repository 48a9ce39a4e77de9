// Numbers over time.

import {get, poll} from './api.js';
import {$, contextOf, count, el, setText, short, sync} from './dom.js';
import {on} from './shared.js';

// Draws values against frames, with gaps for those that are null.
export function plot(canvas, frames, values, colour, fromZero = false) {
  const context = contextOf(canvas), width = canvas.clientWidth - 3, height = canvas.clientHeight;
  const known = values.filter(value => value !== null);
  if (!known.length) return;
  const low = fromZero ? 0 : Math.min(...known), high = Math.max(...known), span = frames.at(-1) - frames[0];
  const x = i => span ? width * (frames[i] - frames[0]) / span : width;
  const y = i => high > low ? height - 3 - (height - 6) * (values[i] - low) / (high - low) : height / 2;
  const line = new Path2D(), area = new Path2D();
  values.forEach((value, i) => {
    if (value === null) return;
    const starts = (values[i - 1] ?? null) === null, ends = (values[i + 1] ?? null) === null;
    line[starts ? 'moveTo' : 'lineTo'](x(i), y(i));
    if (starts) area.moveTo(x(i), height);
    area.lineTo(x(i), y(i));
    if (ends) area.lineTo(x(i), height);
  });
  const fade = context.createLinearGradient(0, 0, 0, height);
  fade.addColorStop(0, colour + '55');
  fade.addColorStop(1, colour + '00');
  Object.assign(context, {fillStyle: fade, strokeStyle: colour, lineWidth: 1.5, lineJoin: 'round'});
  context.fill(area);
  context.stroke(line);
  if (values.at(-1) === null) return;
  context.fillStyle = colour;
  context.beginPath();
  context.arc(x(values.length - 1), y(values.length - 1), 2.5, 0, 2 * Math.PI);
  context.fill();
}

const tints = ['#8b8bff', '#4fe0b0', '#f5568c', '#45d4ff', '#ffb454'];
let made = 0;

function card({id}) {
  const latest = el('b'), canvas = el('canvas'), tint = tints[made++ % tints.length];
  const node = el('div.card.plot', el('div.line', el('span', id), latest), canvas);
  return [node, ({frames, values}) => {
    const known = values.filter(value => value !== null);
    setText(latest, short(values.at(-1)));
    node.title = known.length ? `${short(Math.min(...known))} to ${short(Math.max(...known))} in frames ${count(frames[0])} to ${count(frames.at(-1))}` : '';
    requestAnimationFrame(() => plot(canvas, frames, values, tint));
  }];
}

on('edit', poll(400, async () => sync($('plots'), (await get('plots')).series, series => series.id, card)));
