// The tables, and the entities that pass a filter.

import {get, poll} from './api.js';
import {$, bar, button, bytes, count, el, setText, sync} from './dom.js';
import {announce, on, select, shared} from './shared.js';

class Pager {
  offset = 0;
  limit = 50;

  constructor(node) {
    this.label = el('span');
    this.back = button('.back', '‹', () => this.go(-1));
    this.next = button('.next', '›', () => this.go(1));
    this.back.ariaLabel = 'Previous page';
    this.next.ariaLabel = 'Next page';
    node.append(this.back, this.label, this.next);
  }

  go(pages) {
    this.offset = Math.max(this.offset + pages * this.limit, 0);
    refreshNow();
  }

  async get(name, parameters) {
    const {offset, limit} = this, answer = await get(name, {...parameters, offset, limit}), {total} = answer;
    if (offset > 0 && offset >= total) this.go(-Math.ceil((offset - total + 1) / limit));
    setText(this.label, total ? `${count(offset + 1)}–${count(Math.min(offset + limit, total))} of ${count(total)}` : 'none');
    this.back.disabled = offset === 0;
    this.next.disabled = offset + limit >= total;
    return answer;
  }
}

const tablePager = new Pager($('table-pager')), entityPager = new Pager($('entity-pager'));

function setFilter(filter) {
  entityPager.offset = 0;
  announce('filter', {filter});
}

function tableCard({components}) {
  const entities = el('b'), memory = el('span.note'), [meter, fill] = bar();
  const node = button('.card', '', () => {
    setFilter({with: components, without: []});
    $('tab-list').click();
  });
  node.append(el('div.line', entities, memory), meter, el('div.chips', ...components.map(name => el('span.chip', name))));
  return [node, table => {
    setText(entities, count(table.entities) + (table.disabled ? ` (${count(table.disabled)} disabled)` : ''));
    setText(memory, `${bytes(table.used_bytes)} of ${bytes(table.reserved_bytes)}`);
    fill(table.share);
  }];
}

function entityCard({id}) {
  const values = el('div.clipped'), node = button('.card', '', () => select(id));
  node.append(el('b', id), values);
  return [node, ({text}) => {
    setText(values, text.slice(id.length + 1));
    node.title = text;
    node.ariaCurrent = id === shared.entity;
  }];
}

const refreshNow = poll(500, async () => {
  if (!$('tables').hidden) {
    const all = await tablePager.get('tables');
    setText($('memory'), `The world uses ${bytes(all.used_bytes)} of the ${bytes(all.reserved_bytes)} that it has reserved.`);
    const tables = all.tables.map(table => ({...table, share: table.entities / all.entities}));
    sync($('table-list'), tables, table => table.components.join(' '), tableCard);
  }
  if (!$('list').hidden) {
    sync($('entity-list'), (await entityPager.get('entities', shared.filter)).entities, entity => entity.id, entityCard);
  }
});

const useOf = name => ['with', 'without'].find(use => shared.filter[use].includes(name)) ?? 'any';

function chip(name) {
  const node = button('.chip', name, () => {
    const next = {any: 'with', with: 'without'}[useOf(name)];
    const names = use => [...shared.filter[use].filter(other => other !== name), ...use === next ? [name] : []];
    setFilter({with: names('with'), without: names('without')});
  });
  return [node, () => { node.dataset.is = useOf(name); }];
}

function showFilter() {
  const components = shared.world?.components.filter(type => type.role !== 'many-to-many relation') ?? [];
  sync($('filter'), components.map(type => type.name), name => name, chip);
  setText($('tab-list'), shared.filter.with.length + shared.filter.without.length ? 'Entities •' : 'Entities');
}

on('world', () => {
  // A plugin may have taken a component away.
  const known = names => names.filter(name => shared.world.components.some(type => type.name === name));
  announce('filter', {filter: {with: known(shared.filter.with), without: known(shared.filter.without)}});
});
on('filter', showFilter);
on('filter', refreshNow);
on('selection', refreshNow);
