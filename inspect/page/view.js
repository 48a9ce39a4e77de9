// The live picture. A pan or a zoom moves the last image at once, and asks the server for a sharper one.

import {get, poll} from './api.js';
import {Camera} from './camera.js';
import {Scale} from './colours.js';
import {$, clamp, contextOf, count, el, setText, sync, toast} from './dom.js';
import {listenToGestures} from './gestures.js';
import {CellLayer, PointLayer} from './paint.js';
import {on, select, shared} from './shared.js';

const canvas = $('picture'), camera = new Camera(canvas);
const points = new PointLayer(), cells = new CellLayer();

let position, colour, lattice; // the choices, from api/world
let pointScale, cellScale;
let box = null; // around what is drawn
let following = true; // the camera keeps the box in view, until the user moves it
let stale = true, shown = {}, stride = 0, mark = null, choices = 0, movedAt = 0;

function fillChoices(id, list, optional, preferred) {
  const menu = $(id), ids = [...optional ? [''] : [], ...list.map(choice => choice.id)];
  const chosen = menu.dataset.chosen && ids.includes(menu.value) ? menu.value : (preferred ?? list[0])?.id ?? '';
  sync(menu, ids, id => id, id => [Object.assign(el('option', id || 'none'), {value: id})]);
  menu.value = chosen;
  menu.parentNode.hidden = ids.length < 2;
  return list.find(choice => choice.id === chosen);
}

function choose() {
  const {positions, colours, lattices} = shared.world, before = {position, colour, lattice};
  position = fillChoices('position', positions, lattices.length > 0);
  const others = colours.filter(choice => choice.id.split(' ')[0] !== position?.id.split(' ')[0]);
  colour = fillChoices('colour', colours, true, others.find(choice => /vel/i.test(choice.id)) ?? others[0] ?? {});
  lattice = fillChoices('lattice', lattices, true);
  const shape = lattice?.shape ?? position?.shape;
  $('colour').parentNode.hidden ||= !position;
  $('plane').parentNode.hidden = !(shape?.[2] > 1);
  $('plane').max = (shape?.[2] ?? 1) - 1;
  $('angles').hidden = !inSpace();
  $('blank').hidden = positions.length + lattices.length > 0;
  camera.down = Boolean(shape);
  if (colour?.id !== before.colour?.id || !pointScale) pointScale = new Scale(colour?.kind, false);
  if (lattice?.id !== before.lattice?.id) cellScale = new Scale(lattice?.kind, true);
  if (position?.id !== before.position?.id || String(lattice?.shape) !== String(before.lattice?.shape)) {
    Object.assign(camera, inSpace() ? {yaw: 0.6, pitch: 0.35} : {yaw: 0, pitch: 0});
    box = shape ? {min: [0, 0, 0], max: [shape[0], shape[1], 0]} : null;
    points.rect = cells.rect = null;
    fit();
  }
  choices++;
  redraw();
}

const inSpace = () => position?.axes === 3 && !lattice;
const plane = () => clamp(Math.floor($('plane').valueAsNumber) || 0, 0, $('plane').max);
const seenFrom = () => ({yaw: camera.yaw, pitch: camera.pitch, plane: plane(), ...shared.filter});

function fit() {
  following = true;
  if (box) Object.assign(camera, camera.fitting(box));
}

// The box only grows, or a few wandering entities would keep the camera moving.
function around({min, max, total}, old) {
  if (!old || old.empty) return {min, max, empty: !total};
  return total ? {min: min.map((x, axis) => Math.min(x, old.min[axis])), max: max.map((x, axis) => Math.max(x, old.max[axis]))} : old;
}

// Eases towards the box if that has left the view or shrunk far within it.
function follow(atOnce) {
  const ideal = camera.fitting(box), ratio = ideal.scale / camera.scale;
  const off = Math.hypot(ideal.x - camera.x, ideal.y - camera.y) * camera.scale;
  if (ratio > 0.96 && ratio < 1.5 && off < (ratio > 1.1 ? 0.15 * camera.height : 20)) return;
  const share = atOnce || ratio < 0.5 || ratio > 4 ? 1 : 0.1;
  camera.x += share * (ideal.x - camera.x);
  camera.y += share * (ideal.y - camera.y);
  camera.scale *= ratio ** share;
  stale = true;
}

const refreshNow = poll(33, async () => {
  const state = shared.state;
  if (!state || !position && !lattice) return;
  // A still world gets a fuller picture, once the hand has come to rest.
  const settled = state.paused && performance.now() - movedAt > 150;
  if (!stale && state.paused && shown.revision >= state.revision && shown.settled === settled) return;
  stale = false;

  // Far out, the agents on a lattice would only hide it, unless the user has asked for their colour.
  const withPoints = position && !(lattice && position.shape && camera.scale < 7 && !(colour && $('colour').dataset.chosen));
  const asked = choices, first = !box, [x0, y0, x1, y1] = first ? [] : camera.rect();
  const ratio = Math.min(devicePixelRatio, settled ? 2 : 1), zoom = camera.scale * ratio;
  const answer = await get('picture', {
    ...seenFrom(), x0, y0, x1, y1, stride, position: position?.id, colour: withPoints ? colour?.id : '', lattice: lattice?.id,
    mark: shared.entity, limit: !withPoints || first ? 1 : settled ? 400000 : 50000, cells: settled ? 1 << 20 : 1 << 18,
  });
  if (asked !== choices) return;
  shown = {revision: answer.revision, settled};
  stride = answer.points?.stride ?? 0;
  mark = answer.points?.mark;
  if (!camera.down) box = around(answer.points, box);
  if (first) {
    // A flat world is best seen face on.
    const [wide, tall, deep] = box.min.map((least, axis) => box.max[axis] > least);
    if (wide && tall !== deep && inSpace()) Object.assign(camera, {yaw: 0, pitch: tall ? 0 : Math.PI / 2});
    fit();
    stale = true;
    return;
  }
  points.rect = cells.rect = null;
  if (lattice) cells.paint(answer.cells, cellScale, settled);
  if (withPoints) paintPoints(answer.points, zoom, ratio, settled);
  if (following && !camera.down) follow(state.paused);
  $('legend').replaceChildren(...lattice ? cellScale.legend() : [], ...withPoints ? pointScale.legend() : []);
  setText($('sample'), withPoints ? describeSample(answer.points) : answer.cells.stride > 1 ? `1 cell in ${count(answer.cells.stride ** 2)} drawn` : '');
  canvas.dataset.frame = answer.frame;
  draw();
});

function paintPoints(sample, zoom, ratio, settled) {
  const [x0, y0, x1, y1] = sample.rect;
  const width = Math.max(Math.round((x1 - x0) * zoom), 1), height = Math.max(Math.round((y1 - y0) * zoom), 1);
  const tails = colour?.kind === 'angle' && position.axes === 2 && !position.shape;
  const area = Math.min(width * height, (zoom / camera.fitting(box).scale) ** 2 * camera.width * camera.height / 2);
  const room = Math.sqrt(area / Math.max(sample.count, 1));
  const radius = position.shape ? Math.min(0.34 * zoom * Math.sqrt(sample.stride), 60) : Math.min(room * (tails ? 0.14 : 0.24), 4 * ratio);
  points.paint(sample, pointScale, {width, height, radius, tails, settled});
}

function describeSample({stride, count: drawn}) {
  return stride > 1 ? `${count(drawn)} drawn · 1 in ${count(stride)}` : `all ${count(drawn)} in view drawn`;
}

function draw() {
  const context = contextOf(canvas);
  if (box && inSpace()) drawBox(context);
  context.globalAlpha = points.rect ? 0.35 : 1;
  cells.draw(context, camera);
  context.globalAlpha = 1;
  points.draw(context, camera);
  if (shared.cell && lattice) {
    const [x, y] = camera.toScreen([shared.cell.x + 0.5, shared.cell.y + 0.5]), side = Math.max(camera.scale, 10);
    outline(context, () => context.rect(x - side / 2, y - side / 2, side, side));
  }
  if (mark && shared.entity) drawMark(context, camera.toScreen(mark));
}

function drawBox(context) {
  const corners = camera.corners(box).map(corner => camera.toScreen(corner));
  context.beginPath();
  corners.forEach((corner, i) => {
    for (const bit of [1, 2, 4].filter(bit => !(i & bit))) {
      context.moveTo(...corner);
      context.lineTo(...corners[i | bit]);
    }
  });
  Object.assign(context, {strokeStyle: '#8b8bff38', lineWidth: 1});
  context.stroke();
}

// Strokes a path in white on black, to stand out from any colour.
function outline(context, trace) {
  context.beginPath();
  trace();
  for (const [strokeStyle, lineWidth] of [['#000b', 5], ['#fff', 1.5]]) {
    Object.assign(context, {strokeStyle, lineWidth});
    context.stroke();
  }
}

function drawMark(context, [x, y]) {
  outline(context, () => context.arc(x, y, 10, 0, 2 * Math.PI));
  context.font = '600 12px system-ui, sans-serif';
  context.beginPath();
  context.roundRect(x + 16, y - 11, context.measureText(shared.entity).width + 16, 22, 6);
  context.fillStyle = '#0e1018e6';
  context.fill();
  context.fillStyle = '#ffb454';
  context.fillText(shared.entity, x + 24, y + 4);
}

let drawing = false;

function redraw() {
  stale = true;
  if (shared.state?.paused) refreshNow();
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    draw();
  });
}

function moved(byHand = true) {
  following &&= !byHand;
  movedAt = performance.now();
  redraw();
}

function turn(yaw, pitch) {
  if (box) camera.turn(yaw, pitch, box);
  if (following) fit();
  moved(false);
}

async function pick(at) {
  const [x, y] = camera.fromScreen(at);
  let cell = null;
  if (lattice && x >= 0 && y >= 0 && x < lattice.shape[0] && y < lattice.shape[1]) {
    const [width, height] = lattice.shape;
    cell = {x: Math.floor(x), y: Math.floor(y), shape: lattice.shape};
    cell.index = (plane() * height + cell.y) * width + cell.x;
  }
  // On a lattice, a click means the agent of that very cell.
  const near = cell && position?.shape ? {x: cell.x + 0.5, y: cell.y + 0.5, radius: 0.25} : {x, y, radius: Math.max(14 / camera.scale, position?.shape ? 0.5 : 0)};
  const {id} = position ? await get('pick', {...seenFrom(), position: position.id, ...near}) : {id: 'none'};
  select(id === 'none' ? '' : id, cell);
}

listenToGestures(canvas, {
  click: at => pick(at).catch(error => toast(error.message)),
  drag(across, down, turning) {
    if (turning && inSpace()) return turn(camera.yaw - across / 200, camera.pitch + down / 200);
    camera.pan(across, down);
    moved();
  },
  zoom(factor, about) {
    camera.zoom(factor, about);
    moved();
  },
});

function refit() {
  if (following) fit();
  redraw();
}

for (const id of ['position', 'colour', 'lattice', 'plane']) {
  $(id).onchange = () => {
    $(id).dataset.chosen = 'yes';
    choose();
  };
}
for (const preset of $('angles').children) preset.onclick = () => turn(+preset.dataset.yaw, +preset.dataset.pitch);
$('fit').onclick = () => {
  if (!camera.down) box = null;
  choices++;
  following = true;
  refit();
};
new ResizeObserver(refit).observe(canvas);
on('world', choose);
on('filter', redraw);
on('edit', redraw);
on('selection', () => {
  mark = null;
  redraw();
});
