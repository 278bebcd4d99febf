#include "api.h"

#include <cstdio>
#include <exception>

#include "simulation.hpp"

mk_sim_scheme mk_sim_scheme_at(size_t index) {
    const mk_scheme *scheme = mk_scheme_at(index);
    if (scheme == nullptr) {
        return {};
    }
    return {scheme->name, scheme->pairing_type, scheme->pairings, scheme->directional ? 1 : 0};
}

bool mk_sim_run(const mk_sim_config *config, const mk_sim_node *nodes, size_t node_count,
                const mk_sim_pair *pairs, size_t pair_count, mk_sim_progress *progress,
                mk_sim_result *result) {
    try {
        const motekey::Topology topology({nodes, nodes + node_count}, {pairs, pairs + pair_count});
        motekey::Progress watch(*progress);
        const motekey::Authority authority(*config, topology.nodes, watch);
        motekey::Simulation(*config, topology, authority.enrolments(), watch).run(*result);
        return true;
    } catch (const std::exception &error) {
        (void)std::snprintf(result->error, sizeof result->error, "%s", error.what());
        return false;
    }
}
