// The workloads in bitecs, with a typed array per field and buffered queries.
import { addComponent, addEntity, asBuffer, createWorld, query, removeEntity } from "bitecs";
import { addToDigest, fields, n, percent, populate, serve, systems, tagCount } from "./workload.mjs";

const world = createWorld();
const data = Object.fromEntries([
  ...fields.floats.map((name) => [name, new Float32Array(n + 1)]),
  ...fields.ints.map((name) => [name, new Int32Array(n + 1)]),
]);
const tags = Array.from({ length: tagCount }, () => ({}));
const all = () => query(world, [data], asBuffer);

populate((values, bits) => {
  const e = addEntity(world);
  addComponent(world, e, data);
  for (const name in values) data[name][e] = values[name];
  for (const bit of bits) addComponent(world, e, tags[bit]);
});

const loops = systems.map((body) =>
  new Function(...Object.keys(data), `return (ids) => { for (let k = 0; k < ids.length; k++) { const i = ids[k]; ${body} } }`)(
    ...Object.values(data),
  ),
);

const dead = [];

function replace() {
  const { x, y, z, vx, vy, vz, life } = data;
  const ids = all();
  dead.length = 0;
  for (let k = 0; k < ids.length; k++) if ((life[ids[k]] -= percent) < 0) dead.push(ids[k]);
  for (const old of dead) {
    removeEntity(world, old);
    const e = addEntity(world);
    addComponent(world, e, data);
    x[e] = 0, y[e] = 1, z[e] = 0, vx[e] = vx[old], vy[e] = 15, vz[e] = vz[old], life[e] = life[old] + 100;
  }
}

await serve(
  () => {
    for (const loop of loops) loop(all());
    if (percent) replace();
  },
  (d) => all().forEach((e) => addToDigest(d, data, e)),
);
