// What the JavaScript peers share. workload.h describes the protocol.
import { createInterface } from "node:readline";

export const [workload, n] = [process.argv[2], Number(process.argv[3])];
export const percent = workload.startsWith("churn") ? Number(workload.slice(5)) : 0;
export const dt = 0.01;

export function hash(i, k) {
  let x = Math.imul(i * 8 + k + 1, 0x9e3779b1);
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

const uniform = (i, k, lo, hi) => lo + ((hash(i, k) >>> 8) / 2 ** 24) * (hi - lo);

// Both libraries are fastest with a typed array for each field.
export const fields =
  workload === "agents"
    ? { floats: ["x", "y", "vx", "vy", "energy"], ints: ["steps", "timer", "state"] }
    : { floats: ["x", "y", "z", "vx", "vy", "vz"], ints: percent ? ["life"] : [] };

function start(i) {
  if (workload === "agents") {
    return {
      x: uniform(i, 0, -50, 50), y: uniform(i, 1, -50, 50), vx: uniform(i, 2, -5, 5), vy: uniform(i, 3, -5, 5),
      energy: hash(i, 4) % 100, steps: 0, timer: hash(i, 5) % 50, state: hash(i, 6) % 3,
    };
  }
  return {
    x: uniform(i, 0, -50, 50), y: uniform(i, 1, 0, 100), z: uniform(i, 2, -50, 50),
    vx: uniform(i, 3, -5, 5), vy: uniform(i, 4, 0, 20), vz: uniform(i, 5, -5, 5),
    ...(percent && { life: hash(i, 6) % 100 }),
  };
}

export const tagCount = 14;

// populate calls add with each entity's fields and the numbers of its tags.
export function populate(add) {
  for (let table = 0, i = 0; i < n; table++) {
    const tiny = 1 + (hash(table % 5000, 7) % 10);
    const rows = { archetypes: n / 1000, tiny: table < 5000 ? tiny : 11 - tiny }[workload] ?? n;
    const tags = [...Array(tagCount).keys()].filter((bit) => (table >> bit) & 1);
    for (const end = Math.min(n, i + rows); i < end; i++) add(start(i), tags);
  }
}

const bounce = (p, v, lo, hi) => `
  if (${p}[i] < ${lo}) { ${p}[i] = ${lo}; if (${v}[i] < 0) ${v}[i] *= -0.8; }
  else if (${p}[i] > ${hi}) { ${p}[i] = ${hi}; if (${v}[i] > 0) ${v}[i] *= -0.8; }`;
const advance = `x[i] += vx[i] * ${dt}; y[i] += vy[i] * ${dt}; z[i] += vz[i] * ${dt};`;

// The body of each system for row i, as text, so that each library can put it
// in its own loop with no call in between.
export const systems = {
  advance: [advance],
  agents: [
    `if (--timer[i] <= 0) {
       state[i] = (state[i] + 1) % 3; timer[i] = 20 + (steps[i] & 31);
       const old = vx[i]; vx[i] = -vy[i]; vy[i] = old;
     }`,
    `if (state[i] !== 0) { const step = state[i] * ${dt}; x[i] += vx[i] * step; y[i] += vy[i] * step; steps[i]++; }`,
    `if (state[i] === 0) energy[i] = Math.min(energy[i] + 0.5, 100);
     else if (state[i] === 2 && (energy[i] -= 0.75) < 0) { energy[i] = 0; timer[i] = 1; }`,
  ],
}[workload] ?? [
  `vy[i] += ${-9.81 * dt};`,
  ["vx", "vy", "vz"].map((v) => `${v}[i] *= ${1 - 0.1 * dt};`).join(""),
  advance,
  bounce("x", "vx", -50, 50) + bounce("y", "vy", 0, 100) + bounce("z", "vz", -50, 50),
];

export function addToDigest(d, c, i) {
  const sum = (...columns) => columns.reduce((total, column) => total + Math.abs(column[i]), 0);
  d[0]++;
  d[1] += workload === "agents" ? sum(c.x, c.y) : sum(c.x, c.y, c.z);
  d[2] += workload === "agents" ? sum(c.energy, c.steps) : sum(c.vx, c.vy, c.vz);
}

export async function serve(frame, digest) {
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.startsWith("run ")) {
      const start = process.hrtime.bigint();
      for (let frames = Number(line.slice(4)); frames > 0; frames--) frame();
      console.log(String(process.hrtime.bigint() - start));
    } else {
      const d = [0, 0, 0];
      digest(d);
      console.log(d.join(" "));
    }
  }
}
