// The workloads in @adobe/data, straight on its columns' typed arrays.
import { addToDigest, fields, percent, populate, serve, systems, tagCount } from "./workload.mjs";

// The library needs set methods that came with Node.js 22.
Set.prototype.isSupersetOf ??= function (other) { return [...other].every((x) => this.has(x)); };
Set.prototype.isSubsetOf ??= function (other) { return [...this].every((x) => other.has(x)); };
Set.prototype.isDisjointFrom ??= function (other) { return ![...this].some((x) => other.has(x)); };
const { Store } = await import("@adobe/data/ecs");
const { F32, I32 } = await import("@adobe/data/math");

const names = [...fields.floats, ...fields.ints];
const store = Store.create({
  components: Object.fromEntries([
    ...fields.floats.map((name) => [name, F32.schema]),
    ...fields.ints.map((name) => [name, I32.schema]),
    ...Array.from({ length: tagCount }, (_, bit) => [`tag${bit}`, { const: true }]),
  ]),
  resources: {},
  archetypes: {},
});

let archetype, archetypeBits, tagValues;
populate((values, bits) => {
  if (bits !== archetypeBits) {
    tagValues = Object.fromEntries(bits.map((bit) => [`tag${bit}`, true]));
    archetype = store.ensureArchetype([...names, ...Object.keys(tagValues)]);
    archetypeBits = bits;
  }
  archetype.insert({ ...values, ...tagValues });
});

// No table grows from here on, so the query and its arrays can be kept.
const tables = store.queryArchetypes(names).map((table) => ({
  table,
  ...Object.fromEntries(names.map((name) => [name, table.columns[name].getTypedArray()])),
}));

const loops = systems.map(
  (body) =>
    new Function(
      "tables",
      `for (const t of tables) {
         const { ${names.filter((name) => new RegExp(`\\b${name}\\[`).test(body))} } = t;
         for (let i = 0, rows = t.table.rowCount; i < rows; i++) { ${body} }
       }`,
    ),
);

// Going backwards, the row that fills a hole has been visited already.
function replace({ table, vx, vz, life }) {
  for (let i = table.rowCount - 1; i >= 0; i--) {
    if ((life[i] -= percent) < 0) {
      const values = { x: 0, y: 1, z: 0, vx: vx[i], vy: 15, vz: vz[i], life: life[i] + 100 };
      store.delete(table.columns.id.get(i));
      table.insert(values);
    }
  }
}

await serve(
  () => {
    for (const loop of loops) loop(tables);
    if (percent) replace(tables[0]);
  },
  (d) => {
    for (const t of tables) for (let i = 0; i < t.table.rowCount; i++) addToDigest(d, t, i);
  },
);
