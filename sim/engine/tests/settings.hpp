// Small networks for the engine's tests.
#pragma once

#include <gtest/gtest.h>

#include "simulation.hpp"

namespace motekey {

constexpr Time SECOND = 1000 * MILLISECOND;

inline mk_sim_config plain_config() {
    mk_sim_config config{};
    config.scheme = "sok";
    config.suite = "ss271";
    config.seed = 1;
    config.threads = 2;
    config.max_time_ns = 3600 * SECOND;
    config.max_neighbours = 64;
    config.discovery_ms = 1000;
    config.hellos = 3;
    config.retries = 5;
    std::fill_n(config.derive_ns, 4, 2 * SECOND);
    config.any_overlap_collides = 1;
    config.awake_ns = config.period_ns = SECOND;
    config.queue_frames = 8;
    return config;
}

inline Topology network(size_t count, std::vector<mk_sim_pair> pairs) {
    std::vector<mk_sim_node> nodes;
    for (size_t i = 0; i < count; i++) {
        nodes.push_back({i + 1, MK_ROLE_BOTH});
    }
    return {nodes, std::move(pairs)};
}

inline Topology clique(int64_t count) {
    std::vector<mk_sim_pair> pairs;
    for (int64_t a = 0; a < count; a++) {
        for (int64_t b = a + 1; b < count; b++) {
            pairs.push_back({a, b, 1});
        }
    }
    return network(count, pairs);
}

} // namespace motekey
