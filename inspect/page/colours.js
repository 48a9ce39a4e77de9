// From numbers to colours.

import {el, short} from './dom.js';

const rgb = hex => [hex >> 16, hex >> 8 & 255, hex & 255];
const css = hex => `rgb(${rgb(hex)})`;

const ramp = [0x3f55f5, 0x9a45f0, 0xf5468c, 0xff9440, 0xfff0a8];
const fieldRamp = [0x0d0f24, 0x33288c, 0x9a35b5, 0xf5568c, 0xffa14a, 0xfff3c0];
const wheel = [0x35d6ff, 0x6a7bff, 0xd65cff, 0xff5c8a, 0xffb547, 0x7ff08a, 0x35d6ff];
const categories = [0x6b7699, 0x5f7bff, 0xffb454, 0x4fe0b0, 0xf5568c, 0xb98bff, 0x45d4ff, 0xd9ec6a, 0xff8556, 0xf0f2fa];
const fieldCategories = [0x11131f, ...categories.slice(1)];
const plain = 0x7fb0ff, absent = 0x4a5068;

// A table has 256 colours as red, green and blue, and then the colour of a missing value.
function tableOf(colourAt) {
  return Float32Array.from([...Array.from({length: 256}, (_, i) => colourAt(i)).flat(), ...rgb(absent)]);
}

function blend(stops) {
  return tableOf(i => {
    const at = i / 256 * (stops.length - 1), from = rgb(stops[Math.floor(at)]), to = rgb(stops[Math.floor(at) + 1]);
    return from.map((channel, k) => channel + (to[k] - channel) * (at % 1));
  });
}

// A Scale colours one measure. It follows the range of the values slowly, so that colours do not flicker.
export class Scale {
  low = NaN;
  high = NaN;

  // The kind is the server's, or undefined for no measure. A field is drawn from darker colours than points are.
  constructor(kind, isField) {
    Object.assign(this, {kind, isField});
    this.useStops(kind === 'angle' ? wheel : kind ? (isField ? fieldRamp : ramp) : [plain, plain]);
    if (kind === 'angle') [this.low, this.high] = [-Math.PI, Math.PI];
  }

  useStops(stops, discrete = false) {
    if (stops === this.stops) return;
    this.table = discrete ? tableOf(i => rgb(stops[i % stops.length])) : blend(stops);
    Object.assign(this, {stops, discrete});
  }

  follow(values, atOnce) {
    if (!this.kind || this.kind === 'angle') return;
    const step = Math.ceil(values.length / 2048) | 1, sample = [];
    for (let i = 0; i < values.length; i += step) {
      if (Number.isFinite(values[i])) sample.push(values[i]);
    }
    if (!sample.length) return;
    const sorted = Float32Array.from(sample).sort(), cut = Math.floor(sorted.length / 100);
    let low = sorted[cut], high = sorted.at(-1 - cut);
    if (this.kind === 'integer' || low === high) {
      // The extremes of all the values, since a rare one is what the user is looking for.
      for (let i = 0; i < values.length; i++) {
        if (values[i] < low && values[i] > -Infinity) low = values[i];
        if (values[i] > high && values[i] < Infinity) high = values[i];
      }
    }
    const share = atOnce || Number.isNaN(this.low) || this.kind === 'integer' ? 1 : 0.15;
    this.low = share < 1 ? this.low + share * (low - this.low) : low;
    this.high = share < 1 ? this.high + share * (high - this.high) : high;
    if (this.kind === 'integer') {
      this.many ||= low < 0 || high >= categories.length;
      const stops = this.many ? [ramp, fieldRamp] : [categories, fieldCategories];
      this.useStops(stops[+this.isField], !this.many);
    }
  }

  // Returns where in the table the colour of each value is.
  offsets(values, n) {
    const offsets = new Uint16Array(n);
    const low = this.discrete ? 0 : this.low, factor = this.discrete ? 1 : 256 / (this.high - this.low || 1);
    for (let i = 0; i < values.length; i++) {
      const at = (values[i] - low) * factor;
      offsets[i] = 3 * (at >= 255 ? 255 : at >= 0 ? at | 0 : at < 0 ? 0 : 256);
    }
    return offsets;
  }

  legend() {
    const swatch = (spec, background) => {
      const node = el(spec);
      node.style.background = background;
      return node;
    };
    if (Number.isNaN(this.low)) return [];
    if (this.discrete) {
      return [el('div', ...this.stops.flatMap((hex, i) => i < this.low || i > this.high ? [] : [swatch('i', css(hex)), el('span', String(i))]))];
    }
    const [low, high] = this.kind === 'angle' ? ['−180°', '180°'] : [short(this.low), short(this.high)];
    return [el('div', el('span', low), swatch('i.ramp', `linear-gradient(90deg, ${this.stops.map(css)})`), el('span', high))];
  }
}
