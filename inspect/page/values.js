// The values of the selection and of resources, and editing them.

import {get, poll, post} from './api.js';
import {$, button, el, setText, sync, toast} from './dom.js';
import {announce, on, select, shared} from './shared.js';

// A part that was too large to list with the rest, and that the user has asked for: {type, entity, path, from}.
let opened = null;

function open(target) {
  opened = target;
  refreshNow();
}

// Enter commits an edit, and Escape or leaving the field drops it.
function field(target) {
  const input = Object.assign(el('input'), {spellcheck: false, ariaLabel: `${target.type} ${target.path}`.trim()});
  let current = '';
  const reset = () => Object.assign(input, {value: current, ariaInvalid: false});
  input.onfocus = () => input.select();
  input.onblur = reset;
  input.onkeydown = async event => {
    if (event.key === 'Escape') input.blur();
    if (event.key !== 'Enter' || input.readOnly) return;
    try {
      current = (await post('edit', {...target, value: input.value})).rows[0].text;
      input.blur();
      announce('edit');
    } catch (error) {
      input.ariaInvalid = true;
      toast(error.message);
    }
  };
  return [input, row => {
    current = row.text;
    // A field of one line would drop the line breaks from a text.
    input.readOnly = !row.editable || /[\r\n]/.test(row.text);
    if (document.activeElement !== input) reset();
  }];
}

function showRows(parent, {type, entity, path = ''}, rows) {
  sync(parent, rows, row => `${row.path} ${row.type}`, first => {
    const target = {type, entity, path: first.path}, [input, fill] = field(target);
    const name = el('span.clipped', first.path.slice(path.length).replace(/^\./, '') || 'value'), label = el('em.clipped');
    const follow = button('', 'go', () => select(input.value)), more = button('', 'open', () => open(target));
    name.title = `${first.path} ${first.type}`;
    return [el('div.row', name, el('span', label, input, follow, more)), row => {
      fill(row);
      setText(label, row.label ?? '');
      follow.hidden = !row.entity || row.text === 'none';
      more.hidden = !row.opens;
    }];
  });
}

// Returns a node with the rows of a target, and a function that fills it from a listing.
function listing(target) {
  const rows = el('div'), more = button('.more', 'more', null);
  return [el('div', rows, more), ({rows: all, next}) => {
    showRows(rows, target, all);
    more.hidden = !next;
    more.onclick = () => open({...target, from: next});
  }];
}

function groupCard({target, title, closes}) {
  const [body, fill] = listing(target), head = el('div.line', el('span', title));
  if (closes) head.append(button('.plain', '×', () => open(null)));
  return [el('div.card.group', head, body), fill];
}

// What has died or gone since it was chosen is no error of the page.
const orNull = request => request.catch(error => {
  if (error.status !== 404 && error.status !== 400) throw error;
  return null;
});

async function groupOf(target, title, closes) {
  const found = await orNull(get('value', target));
  return found ? [{...found, target, title, closes}] : [];
}

async function showSelection() {
  const {entity, cell} = shared;
  const fields = shared.world.lattices.filter(choice => String(choice.shape) === String(cell?.shape)).map(choice => choice.id.split(' ')[0]);
  const [found, ...others] = await Promise.all([
    entity ? orNull(get('entity', {entity})) : null,
    opened ? groupOf(opened, `${opened.type} ${opened.path ?? ''}`, true) : [],
    ...[...new Set(fields)].slice(0, 8).map(type => groupOf({type, path: `Cells[${cell.index}]`}, `${type} at ${cell.x}, ${cell.y}`)),
  ]);
  if (entity !== shared.entity) return;
  const components = found?.components.map(c => ({...c, target: {type: c.name, entity}, title: c.name})) ?? [];
  setText($('condition'), !entity ? '' : !found ? 'not alive' : found.enabled ? '' : 'disabled');
  sync($('values'), [...others.shift(), ...components, ...others.flat()], group => JSON.stringify([group.target, group.closes]), groupCard);
}

function resourceCard({name, type}) {
  const [body, fill] = listing({type: name});
  const node = el('details.card.group', Object.assign(el('summary', name), {title: type}), body);
  node.ontoggle = refreshNow;
  node.refresh = async () => fill(await orNull(get('value', {type: name})) ?? {rows: []});
  fill({rows: []});
  return [node];
}

const refreshNow = poll(200, async () => {
  if (!shared.world) return;
  await showSelection();
  for (const card of [...$('resources').children].filter(card => card.open)) await card.refresh();
});

on('world', () => sync($('resources'), shared.world.resources, type => type.name, resourceCard));
on('edit', refreshNow);
on('selection', () => {
  $('selected').value = shared.entity;
  $('deselect').hidden = !shared.entity && !shared.cell;
  open(null);
});

$('deselect').onclick = () => select('');
$('find').onsubmit = event => {
  event.preventDefault();
  const id = $('selected').value.trim();
  if (/^(\d{1,9}v\d{1,9})?$/.test(id)) select(id);
  else toast('An entity is written as its index and generation, such as 7v1.');
};
