import {get, poll} from './api.js';
import {$} from './dom.js';
import {announce, shared} from './shared.js';
import './transport.js';
import './view.js';
import './schedule.js';
import './lists.js';
import './values.js';
import './plots.js';

poll(2000, async () => {
  const world = await get('world');
  if (JSON.stringify(world) !== JSON.stringify(shared.world)) announce('world', {world});
});

const tabs = document.querySelectorAll('[role=tab]');
for (const tab of tabs) {
  tab.addEventListener('click', () => {
    for (const other of tabs) {
      other.ariaSelected = other === tab;
      $(other.getAttribute('aria-controls')).hidden = other !== tab;
    }
    announce('filter');
  });
}
