// The way from the world to the screen. The server projects a position onto a plane; the camera pans and zooms in that.

import {clamp} from './dom.js';

export class Camera {
  x = 0; // the middle of the view
  y = 0;
  scale = 1; // pixels to a unit
  yaw = 0;
  pitch = 0;
  down = false; // Y runs down, as on a lattice

  constructor(canvas) { this.canvas = canvas; }

  get width() { return Math.max(this.canvas.clientWidth, 1); }
  get height() { return Math.max(this.canvas.clientHeight, 1); }
  get sign() { return this.down ? 1 : -1; }

  // This must agree with the server's projection.
  project([x, y, z]) {
    const {sin, cos} = Math, depth = x * sin(this.yaw) + z * cos(this.yaw);
    return [x * cos(this.yaw) - z * sin(this.yaw), y * cos(this.pitch) - depth * sin(this.pitch)];
  }

  toScreen([x, y]) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 + (y - this.y) * this.scale * this.sign];
  }

  fromScreen([across, down]) {
    return [this.x + (across - this.width / 2) / this.scale, this.y + (down - this.height / 2) / this.scale * this.sign];
  }

  // Returns what is in view, with a margin so that a pan shows no bare edge.
  rect() {
    const across = 0.55 * this.width / this.scale, up = 0.55 * this.height / this.scale;
    return [this.x - across, this.y - up, this.x + across, this.y + up];
  }

  pan(across, down) {
    this.x -= across / this.scale;
    this.y -= down / this.scale * this.sign;
  }

  zoom(factor, about) {
    const [x, y] = this.fromScreen(about);
    // Beyond this, numbers could not tell the edges of the view apart.
    const finest = 1e12 / Math.max(Math.abs(x), Math.abs(y), 1e-100);
    this.scale = clamp(this.scale * factor, 1e-140, finest);
    const [movedX, movedY] = this.fromScreen(about);
    this.x += x - movedX;
    this.y += y - movedY;
  }

  // Turns about the middle of a box.
  turn(yaw, pitch, box) {
    const pivot = box.min.map((least, axis) => (least + box.max[axis]) / 2);
    const [x, y] = this.project(pivot);
    this.yaw = yaw % (2 * Math.PI);
    this.pitch = clamp(pitch, -Math.PI / 2, Math.PI / 2);
    const [movedX, movedY] = this.project(pivot);
    this.x += movedX - x;
    this.y += movedY - y;
  }

  // Returns the projected corners of a box. The bits of an index say which of them it is.
  corners({min, max}) {
    return [0, 1, 2, 3, 4, 5, 6, 7].map(i => this.project(min.map((least, axis) => i >> axis & 1 ? max[axis] : least)));
  }

  // Returns the middle and the scale at which a box fills the view, clear of the tools.
  fitting(box) {
    const corners = this.corners(box), xs = corners.map(c => c[0]), ys = corners.map(c => c[1]);
    const x0 = Math.min(...xs), x1 = Math.max(...xs), y0 = Math.min(...ys), y1 = Math.max(...ys);
    const scale = Math.min(Math.max(this.width - 40, 40) / (x1 - x0), Math.max(this.height - 104, 40) / (y1 - y0));
    const size = Math.max(Math.abs(x0), Math.abs(y0), 1e-30);
    return {x: (x0 + x1) / 2, y: (y0 + y1) / 2, scale: scale < 1e11 / size ? scale : 40 / Math.max(size, 1)};
  }
}
