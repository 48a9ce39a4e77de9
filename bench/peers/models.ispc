// The frames of models.c, in ISPC.
struct Body { float x, y, vx, vy; int steps; };
struct Mind { float energy; int timer, state; };
struct Pixel { float x, y; int turns; };
struct Option { float spot, strike, years, rate, volatility, call, put; };

static const uniform float dt = 0.01f;

static inline void tire(float &energy, int &timer, int state) {
	if (state == 0) {
		energy = min(energy + 0.5f, 100.f);
	} else if (state == 2) {
		energy -= 0.75f;
		if (energy < 0) energy = 0, timer = 1;
	}
}

#ifdef DIRECT
export void agent_frame(uniform Body b[], uniform Mind m[], uniform int rows) {
	foreach (i = 0 ... rows) {
		int timer = m[i].timer - 1;
		if (timer <= 0) {
			m[i].state = (m[i].state + 1) % 3, timer = 20 + (b[i].steps & 31);
			float vx = b[i].vx;
			b[i].vx = -b[i].vy, b[i].vy = vx;
		}
		m[i].timer = timer;
	}
	foreach (i = 0 ... rows) {
		int state = m[i].state;
		if (state != 0) b[i].x += b[i].vx * (state * dt), b[i].y += b[i].vy * (state * dt), b[i].steps++;
	}
	foreach (i = 0 ... rows) {
		float energy = m[i].energy;
		int timer = m[i].timer;
		tire(energy, timer, m[i].state);
		m[i].energy = energy, m[i].timer = timer;
	}
}
#else
// Gathers and scatters are what make the direct form slow. So the minds are
// transposed by hand, the few agents that are due are listed and then think one
// by one, and the bodies walk in scalar code without a branch.
export void agent_frame(uniform Body b[], uniform Mind m[], uniform int rows) {
	for (uniform int first = 0; first < rows; first += 512) {
		uniform int end = min(first + 512, rows), due[512 + 64], count = 0;
		for (uniform int i = first; i < end; i += programCount) {
			int energy, timer, state;
			aos_to_soa3((uniform int *uniform)&m[i], &energy, &timer, &state);
			if (timer <= 1) count += packed_store_active(&due[count], i + programIndex);
		}
		for (uniform int k = 0; k < count; k++) {
			uniform int i = due[k];
			m[i].state = (m[i].state + 1) % 3, m[i].timer = 21 + (b[i].steps & 31);
			uniform float vx = b[i].vx;
			b[i].vx = -b[i].vy, b[i].vy = vx;
		}
		for (uniform int i = first; i < end; i++) {
			uniform float step = m[i].state * dt;
			b[i].x += b[i].vx * step, b[i].y += b[i].vy * step;
			b[i].steps += m[i].state != 0 ? 1 : 0;
		}
		for (uniform int i = first; i < end; i += programCount) {
			int bits, timer, state;
			aos_to_soa3((uniform int *uniform)&m[i], &bits, &timer, &state);
			float energy = floatbits(bits);
			timer--;
			tire(energy, timer, state);
			soa_to_aos3((int)intbits(energy), timer, state, (uniform int *uniform)&m[i]);
		}
	}
}
#endif

export void mandelbrot_frame(uniform Pixel p[], uniform int rows) {
	for (uniform int i = 0; i < rows; i += programCount) {
		float cx, cy, old;
		aos_to_soa3((uniform float *uniform)&p[i], &cx, &cy, &old);
		float x = cx, y = cy;
		int turns = 0;
		for (; turns < 256; turns++) {
			if (x * x + y * y > 4) break;
			float nextX = cx + (x * x - y * y), nextY = cy + 2 * x * y;
			unmasked { x = nextX, y = nextY; }
		}
		soa_to_aos3(cx, cy, floatbits(turns), (uniform float *uniform)&p[i]);
	}
}

static inline float normal_cdf(float x) {
	float k = 1 / (1 + 0.2316419f * abs(x));
	float tail = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
	tail *= 0.39894228f * exp(-0.5f * x * x);
	return x > 0 ? 1 - tail : tail;
}

static inline void price(float spot, float strike, float years, float rate, float volatility, float &call, float &put) {
	float spread = volatility * sqrt(years);
	float d = (log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
	float discounted = strike * exp(-rate * years);
	call = spot * normal_cdf(d) - discounted * normal_cdf(d - spread);
	put = call + discounted - spot;
}

#ifdef GATHER
export void option_frame(uniform Option o[], uniform int rows) {
	foreach (i = 0 ... rows) {
		float call, put;
		price(o[i].spot, o[i].strike, o[i].years, o[i].rate, o[i].volatility, call, put);
		o[i].call = call, o[i].put = put;
	}
}
#else
// Each tile is copied into columns, to avoid gathering and scattering.
export void option_frame(uniform Option o[], uniform int rows) {
	for (uniform int first = 0; first < rows; first += 128) {
		uniform Option *uniform tile = &o[first];
		uniform int count = min(128, rows - first);
		uniform float spot[128], strike[128], years[128], rate[128], volatility[128], calls[128], puts[128];
		for (uniform int i = 0; i < count; i++) {
			spot[i] = tile[i].spot, strike[i] = tile[i].strike, years[i] = tile[i].years;
			rate[i] = tile[i].rate, volatility[i] = tile[i].volatility;
		}
		foreach (i = 0 ... count) {
			float call, put;
			price(spot[i], strike[i], years[i], rate[i], volatility[i], call, put);
			calls[i] = call, puts[i] = put;
		}
		for (uniform int i = 0; i < count; i++) tile[i].call = calls[i], tile[i].put = puts[i];
	}
}
#endif
