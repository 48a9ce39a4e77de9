// The state of the run, and the controls that pause, step and go back.

import {get, poll, post} from './api.js';
import {$, count, el, setText, short, sync, toast} from './dom.js';
import {announce, on, shared} from './shared.js';

// Commands go one after another, and no poll that overlaps one may undo its answer.
let commands = Promise.resolve(), answered = 0;

function command(name, body) {
  commands = commands.then(async () => {
    const state = await post(name, body?.());
    answered++;
    announce('state', {state});
  }).catch(error => toast(error.message));
}

poll(200, async () => {
  const before = answered;
  try {
    const state = await get('state');
    if (answered === before) announce('state', {state});
  } catch (error) {
    showStatus(error.status ? 'waiting' : 'disconnected');
    $('status').title = error.message;
    throw error;
  }
});

function showStatus(word) {
  setText($('status'), word);
  $('status').dataset.is = word;
}

let lastCounted = null, wantedFrame = null, dismissed = '';

function showSpeed({frame, paused}) {
  const now = {frame, time: performance.now()};
  if (paused || !lastCounted || frame < lastCounted.frame) {
    lastCounted = paused ? null : now;
    setText($('speed'), '');
  } else if (now.time - lastCounted.time > 700 && frame > lastCounted.frame) {
    const speed = 1000 * (frame - lastCounted.frame) / (now.time - lastCounted.time);
    setText($('speed'), speed < 10 ? speed.toFixed(1) : count(Math.round(speed)));
    lastCounted = now;
  }
}

on('state', () => {
  const s = shared.state, behind = s.frame < s.present, over = s.finished && !behind;
  document.title = `${s.title} · Swath`;
  setText($('title'), s.title);
  setText($('entities'), count(s.entities));
  setText($('frame'), count(s.frame));
  showStatus(over ? 'finished' : s.paused ? 'paused' : behind ? 'replaying' : 'running');
  showSpeed(s);
  setText($('notice'), s.notice ?? '');
  $('notice').hidden = !s.notice || s.notice === dismissed;
  $('play').dataset.paused = s.paused;
  $('play').disabled = $('step').disabled = over;
  $('back').disabled = s.oldest >= s.frame;
  if (wantedFrame === null) {
    Object.assign($('timeline'), {min: s.oldest, max: s.present, value: s.frame, disabled: s.oldest >= s.present});
    $('timeline').style.setProperty('--at', `${100 * (s.frame - s.oldest) / Math.max(s.present - s.oldest, 1)}%`);
  }
  setText($('reach'), !s.history ? 'no history' : behind ? `${count(s.present - s.frame)} back` : `${count(s.present - s.oldest)} kept`);
  const rates = [...new Set([1, 10, 30, 60, 240, s.rate, 0])].sort((a, b) => (a || Infinity) - (b || Infinity));
  sync($('rate'), rates, rate => rate, rate => [Object.assign(el('option', rate ? `${short(rate)} a second` : 'Full speed'), {value: rate})]);
  if (document.activeElement !== $('rate')) $('rate').value = s.rate;
});

$('notice').onclick = () => { dismissed = shared.state.notice; };
$('play').onclick = () => command(shared.state?.paused ? 'resume' : 'pause');
$('step').onclick = () => command('step');
$('back').onclick = () => command('step', () => ({frames: -1}));
$('rate').onchange = () => command('rate', () => ({rate: $('rate').value}));

// A drag asks for many frames. Only the latest is sent when its turn comes.
$('timeline').onpointerdown = () => command('pause');
$('timeline').oninput = () => {
  const queued = wantedFrame !== null;
  wantedFrame = $('timeline').valueAsNumber;
  if (queued) return;
  command('seek', () => {
    const frame = Math.max(wantedFrame, shared.state.oldest);
    wantedFrame = null;
    return {frame};
  });
};

addEventListener('keydown', event => {
  const id = {' ': 'play', ArrowRight: 'step', ArrowLeft: 'back', f: 'fit', Escape: 'deselect'}[event.key];
  const taken = event.target.matches(event.key === ' ' ? 'input, select, button, summary' : 'input, select');
  if (id && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    $(id).click();
  }
});
