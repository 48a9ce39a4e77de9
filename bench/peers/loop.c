// Plain loops over arrays of structs, one pass per system: the most that an
// archetype ECS such as flecs can reach with ordinary systems. With -DPASS a
// frame instead reads and writes both columns once, the floor for any frame.
#include "workload.h"

typedef struct { Vec *p, *v; int rows; } Table;

static Table *tables;
static int table_count, n, percent, only_advance;
static int32_t *lives;
static Body *bodies;
static Mind *minds;

static void *column(size_t bytes) { return aligned_alloc(64, (bytes + 63) / 64 * 64); }

#define EACH_ROW(statement)                                     \
	for (int t = 0; t < table_count; t++) {                     \
		Vec *restrict p = tables[t].p, *restrict v = tables[t].v; \
		const int rows = tables[t].rows;                        \
		(void)p;                                                \
		for (int i = 0; i < rows; i++) statement;               \
	}

static void particle_frame(void) {
#ifdef PASS
	float *restrict a = &tables->p->x, *restrict b = &tables->v->x;
	for (long i = 0; i < 3L * n; i++) a[i] += dt, b[i] += dt;
	return;
#endif
	if (only_advance) {
		EACH_ROW(advance(p + i, v + i));
		return;
	}
	EACH_ROW(gravity(v + i));
	EACH_ROW(drag(v + i));
	EACH_ROW(advance(p + i, v + i));
	EACH_ROW(bounce(p + i, v + i));
	if (percent == 0) return;
	// There are no handles to keep, so an entity is replaced by overwriting it.
	const int drop = percent;
	EACH_ROW(if ((lives[i] -= drop) < 0) {
		p[i] = ((Vec){0, 1, 0});
		v[i].y = 15;
		lives[i] += 100;
	});
}

static void agent_frame(Body *restrict b, Mind *restrict m, int rows) {
	for (int i = 0; i < rows; i++) think(b + i, m + i);
	for (int i = 0; i < rows; i++) walk(b + i, m + i);
	for (int i = 0; i < rows; i++) tire(m + i);
}

static int64_t run(int frames) {
	int64_t start = now();
	while (frames--) {
		if (bodies) agent_frame(bodies, minds, n);
		else particle_frame();
		__asm__ volatile("" ::: "memory"); // frames must not be merged
	}
	return now() - start;
}

static void digest(double *d) {
	for (int i = 0; bodies && i < n; i++) digest_agent(d, bodies + i, minds + i);
	EACH_ROW(digest_particle(d, p + i, v + i));
}

static void make_particles(const char *workload) {
	tables = calloc(10000, sizeof *tables);
	for (int first = 0; first < n; table_count++) {
		int rows = table_rows(workload, n, table_count, n - first);
		Table t = {column(rows * sizeof(Vec)), column(rows * sizeof(Vec)), rows};
		for (int i = 0; i < rows; i++, first++) t.p[i] = start_position(first), t.v[i] = start_velocity(first);
		tables[table_count] = t;
	}
	lives = column(n * sizeof *lives);
	for (int i = 0; percent && i < n; i++) lives[i] = hash(i, 6) % 100;
}

int main(int argc, char **argv) {
	if (argc != 3) return 2;
	n = atoi(argv[2]), percent = churn_percent(argv[1]), only_advance = !strcmp(argv[1], "advance");
	if (!strcmp(argv[1], "agents")) {
		bodies = column(n * sizeof *bodies), minds = column(n * sizeof *minds);
		for (int i = 0; i < n; i++) bodies[i] = start_body(i), minds[i] = start_mind(i);
	} else {
		make_particles(argv[1]);
	}
	serve(run, digest);
}
