// The workloads that Swath runs as compiled kernels. With -DISPC their frames
// come from models.ispc. With -DDIRECT the agents are a direct translation of
// the Go; otherwise they are in the fastest form that we found.
#include "workload.h"

static int n;
static Body *bodies;
static Mind *minds;
static Pixel *pixels;
static Option *options;

#ifdef ISPC
void agent_frame(Body *b, Mind *m, int rows);
void mandelbrot_frame(Pixel *p, int rows);
void option_frame(Option *o, int rows);
#else
// gcc cannot vectorise a struct of five words, so the best that it can do is
// one pass, with no branch but the one that is seldom taken.
static void agent_frame(Body *restrict b, Mind *restrict m, int rows) {
#ifdef DIRECT
	for (int i = 0; i < rows; i++) think(b + i, m + i);
	for (int i = 0; i < rows; i++) walk(b + i, m + i);
	for (int i = 0; i < rows; i++) tire(m + i);
#else
	static const float gains[] = {0.5f, 0, -0.75f};
	for (int i = 0; i < rows; i++) {
		think(b + i, m + i);
		float step = (float)m[i].state * dt, energy = m[i].energy + gains[m[i].state];
		b[i].x += b[i].vx * step, b[i].y += b[i].vy * step;
		b[i].steps += m[i].state != 0;
		m[i].energy = energy < 100 ? energy : 100;
		if (energy < 0) m[i].energy = 0, m[i].timer = 1;
	}
#endif
}
#endif

static int64_t run(int frames) {
	int64_t start = now();
	while (frames--) {
		if (bodies) agent_frame(bodies, minds, n);
#ifdef ISPC
		if (pixels) mandelbrot_frame(pixels, n);
		if (options) option_frame(options, n);
#endif
		__asm__ volatile("" ::: "memory"); // frames must not be merged
	}
	return now() - start;
}

static void digest(double *d) {
	for (int i = 0; i < n; i++) {
		if (bodies) digest_agent(d, bodies + i, minds + i);
		if (pixels) d[0]++, d[1] += pixels[i].turns, d[2] += fabsf(pixels[i].x);
		if (options) d[0]++, d[1] += options[i].call, d[2] += options[i].put;
	}
}

int main(int argc, char **argv) {
	// The frames in ISPC take whole gangs of rows.
	if (argc != 3 || (n = atoi(argv[2])) % 32 != 0) return 2;
	if (!strcmp(argv[1], "agents")) {
		bodies = column(n * sizeof *bodies), minds = column(n * sizeof *minds);
		for (int i = 0; i < n; i++) bodies[i] = start_body(i), minds[i] = start_mind(i);
	} else if (!strcmp(argv[1], "mandelbrot")) {
		pixels = column(n * sizeof *pixels);
		for (int i = 0; i < n; i++) pixels[i] = (Pixel){i % 128 * (3.0f / 128) - 2, i / 128 % 128 * (2.0f / 128) - 1, 0};
	} else {
		options = column(n * sizeof *options);
		for (int i = 0; i < n; i++)
			options[i] = (Option){uniform(i, 0, 50, 150), uniform(i, 1, 50, 150), uniform(i, 2, 0.25f, 3),
			                      uniform(i, 3, 0, 0.1f), uniform(i, 4, 0.2f, 0.6f), 0, 0};
	}
	serve(run, digest);
}
