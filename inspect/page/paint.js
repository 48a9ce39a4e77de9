// Turns the samples of api/picture into images.

import {clamp} from './dom.js';

function decode(base64, Type) {
  if (Uint8Array.fromBase64) return new Type(Uint8Array.fromBase64(base64 ?? '').buffer);
  const text = atob(base64 ?? ''), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Type(bytes.buffer);
}

// A Layer is an image of a rectangle of the world. Its first line is that of the least Y.
class Layer {
  canvas = document.createElement('canvas');
  rect = null;

  pixels(width, height) {
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(this.canvas, {width, height});
      this.image = new ImageData(width, height);
    }
    return new Uint32Array(this.image.data.buffer);
  }

  finish(rect) {
    this.canvas.getContext('2d').putImageData(this.image, 0, 0);
    this.rect = rect;
  }

  draw(context, camera) {
    if (!this.rect) return;
    const [left, top] = camera.toScreen(this.rect), [right, bottom] = camera.toScreen(this.rect.slice(2));
    const across = (right - left) / this.canvas.width, down = (bottom - top) / this.canvas.height;
    // Whole pixels keep the points sharp.
    const snap = x => Math.round(x * devicePixelRatio) / devicePixelRatio;
    context.save();
    context.imageSmoothingEnabled = across < 0.99 / devicePixelRatio || this.soft && across > 1.01 || !this.soft && across < 2;
    context.transform(across, 0, 0, down, snap(left), snap(top));
    context.drawImage(this.canvas, 0, 0);
    context.restore();
  }
}

export class CellLayer extends Layer {
  paint(cells, scale, settled) {
    const {x, y, width, height, stride} = cells;
    this.rect = null;
    if (!width || !height) return;
    const values = decode(cells.values, Float32Array);
    scale.follow(values, settled);
    const pixels = this.pixels(width, height), offsets = scale.offsets(values, values.length), table = scale.table;
    for (let i = 0; i < pixels.length; i++) {
      const at = offsets[i];
      pixels[i] = table[at] | table[at + 1] << 8 | table[at + 2] << 16 | 255 << 24;
    }
    this.finish([x, y, x + width * stride, y + height * stride]);
  }
}

// Points add up as light does, so the picture shows density and does not depend on their order.
export class PointLayer extends Layer {
  soft = true;

  // The radius is in pixels of the image. With tails, each value is an angle that the point is heading at.
  paint(points, scale, {width, height, radius, tails, settled}) {
    const xy = decode(points.xy, Uint16Array), values = decode(points.values, Float32Array);
    scale.follow(values, settled);
    const pixels = this.pixels(width, height), offsets = scale.offsets(values, points.count);
    if (this.light?.length !== 4 * pixels.length) this.light = new Float32Array(4 * pixels.length);
    const add = (radius > 1.1 ? disc : speck)(this.light, width, height, scale.table, radius);
    const across = width / 65536, down = height / 65536, gap = Math.max(radius, 1.1), length = radius > 1.1 ? 5 : 3;
    for (let i = 0; i < points.count; i++) {
      const x = (xy[2 * i] + 0.5) * across - 0.5, y = (xy[2 * i + 1] + 0.5) * down - 0.5;
      add(x, y, offsets[i], 1, radius);
      if (!tails || Number.isNaN(values[i])) continue;
      const dx = gap * Math.cos(values[i]), dy = gap * Math.sin(values[i]);
      for (let k = 1; k < length; k++) add(x - k * dx, y - k * dy, offsets[i], 0.6 * (1 - k / length), radius * (1 - 0.8 * k / length));
    }
    expose(this.light, pixels);
    this.finish(points.rect);
  }
}

// Both of these return a function that adds the light of one point.
function speck(light, width, height, table) {
  function add(at, colour, weight) {
    light[at] += weight * table[colour];
    light[at + 1] += weight * table[colour + 1];
    light[at + 2] += weight * table[colour + 2];
    light[at + 3] += weight;
  }
  return (x, y, colour, weight) => {
    if (!(x >= 0 && y >= 0 && x < width - 1 && y < height - 1)) return;
    const right = x - (x | 0), below = y - (y | 0), at = 4 * ((y | 0) * width + (x | 0));
    add(at, colour, weight * (1 - right) * (1 - below));
    add(at + 4, colour, weight * right * (1 - below));
    add(at + 4 * width, colour, weight * (1 - right) * below);
    add(at + 4 * width + 4, colour, weight * right * below);
  };
}

function disc(light, width, height, table) {
  return (x, y, colour, weight, radius) => {
    const reach = radius + 0.5, red = table[colour], green = table[colour + 1], blue = table[colour + 2];
    const left = Math.max(Math.ceil(x - reach), 0), right = Math.min(x + reach, width - 1), bottom = Math.min(y + reach, height - 1);
    for (let line = Math.max(Math.ceil(y - reach), 0); line <= bottom; line++) {
      for (let column = left, at = 4 * (line * width + left); column <= right; column++, at += 4) {
        const cover = weight * Math.min(reach - Math.sqrt((column - x) * (column - x) + (line - y) * (line - y)), 1);
        if (cover <= 0) continue;
        light[at] += cover * red;
        light[at + 1] += cover * green;
        light[at + 2] += cover * blue;
        light[at + 3] += cover;
      }
    }
  };
}

// Turns light into pixels, and leaves it dark for the next picture. The densest places glow towards white.
function expose(light, pixels) {
  let total = 0, lit = 0;
  for (let at = 3; at < light.length; at += 4 * 7) {
    total += light[at];
    lit += light[at] > 0;
  }
  const gain = clamp(1.35 * (lit / total || 1) ** 1.3, 0.1, 4);
  for (let i = 0, at = 0; i < pixels.length; i++, at += 4) {
    const weight = light[at + 3];
    if (weight === 0) {
      pixels[i] = 0;
      continue;
    }
    const bright = gain * weight, alpha = bright / Math.sqrt(bright * bright + 0.8);
    const glow = bright > 2 ? 0.7 * (bright - 2) / (bright + 8) : 0, own = (1 - glow) / weight, white = 255 * glow;
    pixels[i] = light[at] * own + white | light[at + 1] * own + white << 8 | light[at + 2] * own + white << 16 | 255 * alpha << 24;
    light[at] = light[at + 1] = light[at + 2] = light[at + 3] = 0;
  }
}
