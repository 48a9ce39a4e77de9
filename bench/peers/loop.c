// Plain loops over arrays of structs, one pass per system, as in an archetype
// ECS such as flecs. With -DPASS a frame instead reads and writes both columns
// once, the floor for any frame.
#include "workload.h"

typedef struct { Vec *p, *v; int rows; } Table;

static Table *tables;
static int table_count, n, percent, only_advance;
static int32_t *lives;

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

static int64_t run(int frames) {
	int64_t start = now();
	while (frames--) {
		particle_frame();
		__asm__ volatile("" ::: "memory"); // frames must not be merged
	}
	return now() - start;
}

static void digest(double *d) {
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
	make_particles(argv[1]);
	serve(run, digest);
}
