// Heat on a square plate whose surroundings stay at zero. Lines are aligned and
// have a halo, and the compiler may fuse multiply-adds. It swaps two plates, or
// with -DIN_PLACE keeps one plate and copies of two lines.
#include "workload.h"

enum { margin = 16 };

static int side, stride;
static float *plate, *spare;

static float *line(float *cells, int y) { return cells + (size_t)(y + 1) * stride + margin; }

static void diffuse(float *restrict out, const float *up, const float *t, const float *down, int cells) {
	for (int x = 0; x < cells; x++) out[x] = t[x] + 0.2f * (t[x - 1] + t[x + 1] + up[x] + down[x] - 4 * t[x]);
}

static void frame(void) {
#ifdef IN_PLACE
	const float *up = line(plate, -1);
	for (int y = 0; y < side; y++) {
		float *old = memcpy(line(spare, y % 2), line(plate, y), side * sizeof *old);
		diffuse(line(plate, y), up, old, line(plate, y + 1), side);
		up = old;
	}
#else
	for (int y = 0; y < side; y++) diffuse(line(spare, y), line(plate, y - 1), line(plate, y), line(plate, y + 1), side);
	float *old = plate;
	plate = spare, spare = old;
#endif
}

static int64_t run(int frames) {
	int64_t start = now();
	while (frames--) {
		frame();
		__asm__ volatile("" ::: "memory"); // frames must not be merged
	}
	return now() - start;
}

static void digest(double *d) {
	for (int i = 0; i < side * side; i++) {
		double t = line(plate, i / side)[i % side];
		d[0]++, d[1] += t, d[2] += t * t;
	}
}

int main(int argc, char **argv) {
	if (argc != 3) return 2;
	side = sqrt(atoi(argv[2])), stride = side + 2 * margin;
	size_t bytes = (size_t)(side + 2) * stride * sizeof *plate;
	plate = memset(column(bytes), 0, bytes), spare = memset(column(bytes), 0, bytes);
	for (int i = 0; i < side * side; i++) line(plate, i / side)[i % side] = uniform(i, 0, 0, 100);
	serve(run, digest);
}
