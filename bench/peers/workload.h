// What the C and C++ peers share: the workloads' arithmetic, and the protocol.
//
// A peer is started as "peer WORKLOAD N". For each line "run FRAMES" it prints
// the nanoseconds taken, and for "digest" three numbers. The Go package
// bench/internal/contest defines the workloads.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { float x, y, z; } Vec;
typedef struct { float x, y, vx, vy; int32_t steps; } Body;
typedef struct { float energy; int32_t timer, state; } Mind;
typedef struct { float x, y; int32_t turns; } Pixel;
typedef struct { float spot, strike, years, rate, volatility, call, put; } Option;

static const float dt = 0.01f;

static inline uint32_t hash(int i, int k) {
	uint32_t x = (uint32_t)(i * 8 + k + 1) * 0x9e3779b1u;
	x = (x ^ x >> 16) * 0x85ebca6bu;
	x = (x ^ x >> 13) * 0xc2b2ae35u;
	return x ^ x >> 16;
}

static inline float uniform(int i, int k, float lo, float hi) {
	return lo + (float)(hash(i, k) >> 8) / (1 << 24) * (hi - lo);
}

static inline Vec start_position(int i) {
	Vec p = {uniform(i, 0, -50, 50), uniform(i, 1, 0, 100), uniform(i, 2, -50, 50)};
	return p;
}

static inline Vec start_velocity(int i) {
	Vec v = {uniform(i, 3, -5, 5), uniform(i, 4, 0, 20), uniform(i, 5, -5, 5)};
	return v;
}

static inline Body start_body(int i) {
	Body b = {uniform(i, 0, -50, 50), uniform(i, 1, -50, 50), uniform(i, 2, -5, 5), uniform(i, 3, -5, 5), 0};
	return b;
}

static inline Mind start_mind(int i) {
	Mind m = {(float)(hash(i, 4) % 100), (int32_t)(hash(i, 5) % 50), (int32_t)(hash(i, 6) % 3)};
	return m;
}

// table_rows returns the size of a table when left of n entities remain.
static inline int table_rows(const char *workload, int n, int table, int left) {
	int tiny = 1 + hash(table % 5000, 7) % 10;
	int rows = !strcmp(workload, "archetypes") ? n / 1000 : strcmp(workload, "tiny") ? n : table < 5000 ? tiny : 11 - tiny;
	return rows < left ? rows : left;
}

static inline int churn_percent(const char *workload) {
	return strncmp(workload, "churn", 5) ? 0 : atoi(workload + 5);
}

static inline void gravity(Vec *v) { v->y += -9.81f * dt; }

static inline void drag(Vec *v) {
	const float k = 1 - 0.1f * dt;
	v->x *= k, v->y *= k, v->z *= k;
}

static inline void advance(Vec *p, const Vec *v) {
	p->x += v->x * dt, p->y += v->y * dt, p->z += v->z * dt;
}

// Without branches, and with -fno-trapping-math, gcc vectorises the bounce.
static inline void bounce_axis(float *p, float *v, float lo, float hi) {
	float x = *p, speed = *v;
	float inside = x < lo ? lo : x;
	*p = inside > hi ? hi : inside;
	*v = speed * (((x < lo) & (speed < 0)) | ((x > hi) & (speed > 0)) ? -0.8f : 1.0f);
}

static inline void bounce(Vec *p, Vec *v) {
	bounce_axis(&p->x, &v->x, -50, 50);
	bounce_axis(&p->y, &v->y, 0, 100);
	bounce_axis(&p->z, &v->z, -50, 50);
}

static inline void think(Body *b, Mind *m) {
	if (--m->timer > 0) return;
	m->state = (m->state + 1) % 3;
	m->timer = 20 + (b->steps & 31);
	float vx = b->vx;
	b->vx = -b->vy, b->vy = vx;
}

static inline void walk(Body *b, const Mind *m) {
	if (m->state == 0) return;
	float step = (float)m->state * dt;
	b->x += b->vx * step, b->y += b->vy * step;
	b->steps++;
}

static inline void tire(Mind *m) {
	if (m->state == 0) {
		m->energy = m->energy + 0.5f < 100 ? m->energy + 0.5f : 100;
	} else if (m->state == 2 && (m->energy -= 0.75f) < 0) {
		m->energy = 0, m->timer = 1;
	}
}

static inline double magnitude(const Vec *v) { return fabs((double)v->x) + fabs((double)v->y) + fabs((double)v->z); }

static inline void digest_particle(double *d, const Vec *p, const Vec *v) {
	d[0]++, d[1] += magnitude(p), d[2] += magnitude(v);
}

static inline void digest_agent(double *d, const Body *b, const Mind *m) {
	d[0]++, d[1] += fabs((double)b->x) + fabs((double)b->y), d[2] += (double)m->energy + b->steps;
}

static inline void *column(size_t bytes) { return aligned_alloc(64, (bytes + 63) / 64 * 64); }

static inline int64_t now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000LL + t.tv_nsec;
}

// serve answers requests until standard input ends.
static inline void serve(int64_t (*run)(int frames), void (*digest)(double *)) {
	char line[64];
	while (fgets(line, sizeof line, stdin)) {
		int frames;
		if (sscanf(line, "run %d", &frames) == 1) {
			printf("%lld\n", (long long)run(frames));
		} else {
			double d[3] = {0, 0, 0};
			digest(d);
			printf("%.17g %.17g %.17g\n", d[0], d[1], d[2]);
		}
		fflush(stdout);
	}
}
