// Turns mouse and touch events into clicks, drags and zooms.

export function listenToGestures(node, {click, drag, zoom}) {
  const pointers = new Map();
  let travelled = 0;
  const placeOf = event => [event.offsetX, event.offsetY];

  node.onpointerdown = event => {
    node.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
  };
  node.onpointermove = event => {
    const from = pointers.get(event.pointerId), to = placeOf(event);
    if (!from) return;
    pointers.set(event.pointerId, to);
    travelled += Math.hypot(to[0] - from[0], to[1] - from[1]);
    const other = [...pointers.values()].find(place => place !== to);
    if (other) {
      const apart = ([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      zoom(apart(to) / apart(from), other);
    } else if (travelled > 4) {
      drag(to[0] - from[0], to[1] - from[1], event.shiftKey || event.buttons === 2);
    }
  };
  node.onpointerup = event => {
    if (pointers.delete(event.pointerId) && travelled <= 4 && event.button === 0) click(placeOf(event));
  };
  node.onpointercancel = event => pointers.delete(event.pointerId);
  node.oncontextmenu = event => event.preventDefault();
  node.addEventListener('wheel', event => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with the control key, in finer steps.
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)), placeOf(event));
  }, {passive: false});
}
