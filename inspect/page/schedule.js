// The systems by tier, with their fused runs and their times.

import {get, poll} from './api.js';
import {$, bar, count, duration, el, setText, sync} from './dom.js';
import {plot} from './plots.js';

const worstOf = cost => cost?.frames ? `worst ${duration(cost.worst_ns)}, frame ${count(cost.worst_frame)}` : 'not timed yet';

function accessOf(system) {
  const parts = [['reads', system.reads], ['writes', system.writes], ['looks up', system.lookups], ['receives', system.receives], ['emits', system.emits]];
  const flags = [['creates', system.births], ['destroys', system.deaths], ['queues commands', system.commands]];
  return [
    ...parts.filter(([, names]) => names?.length).map(([verb, names]) => `${verb} ${names.join(', ')}`),
    ...flags.filter(([, set]) => set).map(([verb]) => verb),
  ].join(' · ');
}

function systemCard(system) {
  const mean = el('b'), worst = el('span.note'), run = el('span.run'), access = el('div.note.access'), [meter, fill] = bar();
  const name = el('span', el('b', system.name), el('span.kind', system.kind));
  const node = el('div.card.system', el('div.line', name, mean), meter, el('div.line', worst, run), access);
  return [node, ({cost, share, fused, joined, runs, ...plan}) => {
    setText(mean, cost?.frames ? duration(cost.mean_ns) : '');
    setText(worst, plan.kind === 'init' ? 'runs no step' : worstOf(cost));
    setText(run, fused < 0 ? '' : runs > 1 ? `fused run ${fused + 1}` : 'fused');
    setText(access, accessOf(plan));
    node.classList.toggle('fused', fused >= 0);
    node.classList.toggle('joined', joined);
    fill(share);
  }];
}

function tierBlock({title}) {
  const systems = el('div');
  return [el('div', el('h3', title), systems), tier => sync(systems, tier.systems, system => `${system.kind} ${system.name}`, systemCard)];
}

const recent = [];

function showFrames(frame) {
  setText($('frame-time'), frame.frames ? duration(frame.mean_ns) : '');
  setText($('frame-worst'), worstOf(frame));
  if (frame.frames && frame.frames !== recent.at(-1)?.frames) recent.push(frame);
  recent.splice(0, recent.length - 80);
  plot($('frame-plot'), recent.map((_, i) => i), recent.map(cost => cost.last_ns), '#ffb454', true);
}

poll(300, async () => {
  const {plan, frame, times} = await get('schedule');
  showFrames(frame);
  if ($('schedule').hidden) return;
  const costs = new Map(times.map(cost => [cost.name, cost]));
  const runOf = new Map(plan.fused.flatMap((names, i) => names.map(name => [name, i])));
  const tiers = plan.tiers.map(() => ({systems: []}));
  plan.systems.forEach((system, i) => {
    const fused = runOf.get(system.name) ?? -1, joined = runOf.get(plan.systems[i - 1]?.name) === fused;
    const cost = costs.get(system.name), tier = tiers[system.tier];
    tier.title = `Tier ${system.tier}${system.fixed ? ' · fixed' : ''}`;
    tier.systems.push({...system, cost, share: Math.min(cost?.mean_ns / frame.mean_ns, 1), fused, joined, runs: plan.fused.length});
  });
  sync($('tiers'), tiers, tier => tier.title, tierBlock);
  const conflicts = plan.conflicts.slice(0, 20).map(c => `${c.first} and ${c.second} conflict over ${c.over.join(', ')}, and run in that order.`);
  sync($('conflicts'), conflicts, text => text, text => [el('p', text)]);
});
