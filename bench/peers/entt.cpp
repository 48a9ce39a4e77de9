// The workloads in EnTT. Frames use owning groups, its fastest way to iterate.
// Single operations use no group and go straight to the storages, its fastest
// way to change entities.
#include <entt/entity/registry.hpp>
#include <functional>
#include <string>
#include <vector>

#include "workload.h"

struct Position : Vec {};
struct Velocity : Vec {};
struct Life { int32_t left; };
struct Mass { float value; };
struct Tag {};

static std::function<int64_t()> frame; // returns the time that counts
static std::function<void(double *)> digest;

template <typename F> static int64_t timed(F f) {
	int64_t start = now();
	f();
	return now() - start;
}

template <typename Entity> static void particles(const std::string &workload, int n) {
	static entt::basic_registry<Entity> registry;
	auto group = registry.template group<Position, Velocity>();
	auto &velocities = registry.template storage<Velocity>();
	auto &lives = registry.template storage<Life>();
	const int percent = churn_percent(workload.c_str());
	for (int table = 0, i = 0; i < n; table++) {
		for (int end = i + table_rows(workload.c_str(), n, table, n - i); i < end; i++) {
			auto e = registry.create();
			registry.template emplace<Position>(e, start_position(i));
			velocities.emplace(e, start_velocity(i));
			if (percent) lives.emplace(e, int32_t(hash(i, 6) % 100));
			for (int bit = 0; table >> bit; bit++)
				if (table >> bit & 1) registry.template storage<Tag>(bit).emplace(e);
		}
	}
	auto replace = [&, percent] {
		struct Birth { Entity old; Vec velocity; int32_t life; };
		static std::vector<Birth> births;
		births.clear();
		for (auto [e, life] : lives.each())
			if ((life.left -= percent) < 0) births.push_back({e, velocities.get(e), life.left + 100});
		static auto &positions = registry.template storage<Position>();
		for (auto &b : births) {
			registry.destroy(b.old);
			auto e = registry.create();
			positions.emplace(e, Vec{0, 1, 0});
			velocities.emplace(e, Vec{b.velocity.x, 15, b.velocity.z});
			lives.emplace(e, b.life);
		}
	};
	const bool only_advance = workload == "advance";
	frame = [=, &velocities] {
		return timed([&] {
			if (!only_advance) {
				for (auto &v : velocities) gravity(&v);
				for (auto &v : velocities) drag(&v);
			}
			group.each([](Position &p, Velocity &v) { advance(&p, &v); });
			if (!only_advance) group.each([](Position &p, Velocity &v) { bounce(&p, &v); });
			if (percent) replace();
		});
	};
	digest = [=](double *d) { group.each([d](Position &p, Velocity &v) { digest_particle(d, &p, &v); }); };
}

template <typename Entity> static void agents(int n) {
	static entt::basic_registry<Entity> registry;
	auto group = registry.template group<Body, Mind>();
	auto &minds = registry.template storage<Mind>();
	for (int i = 0; i < n; i++) {
		auto e = registry.create();
		registry.template emplace<Body>(e, start_body(i));
		minds.emplace(e, start_mind(i));
	}
	frame = [=, &minds] {
		return timed([&] {
			group.each([](Body &b, Mind &m) { think(&b, &m); });
			group.each([](Body &b, Mind &m) { walk(&b, &m); });
			for (auto &m : minds) tire(&m);
		});
	};
	digest = [=](double *d) { group.each([d](Body &b, Mind &m) { digest_agent(d, &b, &m); }); };
}

static void operations(const std::string &workload, int n) {
	static entt::registry registry;
	static auto &positions = registry.storage<Position>();
	static auto &velocities = registry.storage<Velocity>();
	static std::vector<entt::entity> entities(n);
	static double sum;
	static auto create = [] {
		for (auto &e : entities) {
			e = registry.create();
			positions.emplace(e, Vec{1, 2, 3});
			velocities.emplace(e, Vec{4, 5, 6});
		}
	};
	static auto destroy = [] {
		for (auto e : entities) registry.destroy(e);
	};
	create();
	if (workload == "create") {
		frame = [] { return destroy(), timed(create); };
	} else if (workload == "destroy") {
		frame = [] {
			int64_t time = timed(destroy);
			return create(), time;
		};
	} else if (workload == "get") {
		for (int i = 0; i < n; i++) std::swap(entities[i], entities[hash(i, 7) % (i + 1)]);
		// Unchecked: EnTT's get trusts that the entity is alive and has the component.
		frame = [] {
			return timed([] {
				int count = 0;
				for (auto e : entities) count += positions.get(e).y > 0;
				sum += count;
			});
		};
	} else {
		frame = [&masses = registry.storage<Mass>()] {
			return timed([&] {
				for (auto e : entities) masses.emplace(e, 1.0f);
				sum += masses.size();
				for (auto e : entities) masses.erase(e);
			});
		};
	}
	digest = [](double *d) {
		for (auto &p : positions) d[0]++, d[1] += magnitude(&p);
		d[2] = sum;
	};
}

// The default entity type has room for a million.
enum class Wide : uint64_t {};

int main(int argc, char **argv) {
	if (argc != 3) return 2;
	const std::string workload = argv[1];
	const int n = atoi(argv[2]);
	const bool wide = n > 1000000;
	if (workload == "create" || workload == "destroy" || workload == "get" || workload == "addremove") operations(workload, n);
	else if (workload == "agents") wide ? agents<Wide>(n) : agents<entt::entity>(n);
	else wide ? particles<Wide>(workload, n) : particles<entt::entity>(workload, n);
	serve(
		[](int frames) {
			int64_t total = 0;
			while (frames--) total += frame();
			return total;
		},
		[](double *d) { digest(d); });
}
