#include "simulation.hpp"

namespace motekey {

Simulation::Simulation(const mk_sim_config &config, const Topology &topology,
                       const std::vector<Enrolment> &enrolments, Progress &progress)
    : mac_(config, topology, clock_, *this),
      workers_(config.threads), world_{config,
                                       topology,
                                       clock_,
                                       mac_,
                                       workers_,
                                       progress,
                                       Random(config.seed, Stream::traffic),
                                       std::vector<Time>(topology.pairs.size(), NEVER)} {
    for (NodeId id = 0; id < enrolments.size(); id++) {
        motes_.emplace_back(world_, id, enrolments[id]);
    }
}

bool Simulation::packet_arrived(const Edge &edge, const Packet &packet) {
    return motes_[edge.to].enqueue(edge, packet);
}

void Simulation::mac_is_free(NodeId node) { motes_[node].serve(); }

bool Simulation::run_until_quiet() {
    while (!clock_.idle()) {
        world_.progress.stop_if_cancelled();
        const Event event = clock_.next();
        Mote &mote = motes_[event.node];
        if (event.kind == EventKind::timer && !mote.awaits_timer(event.time)) {
            clock_.skip();
            continue;
        }
        if (event.time > world_.config.max_time_ns) {
            return true;
        }
        clock_.advance();
        if (event.kind == EventKind::timer) {
            mote.serve();
        } else if (event.kind == EventKind::cpu_free) {
            mote.finish_work();
        } else {
            mac_.handle(event);
        }
    }
    return false;
}

// Read from both neighbour tables as they stand at the end, so an evicted link does not count.
mk_sim_pair_result Simulation::assess(size_t pair) const {
    const mk_sim_pair &ends = world_.topology.pairs[pair];
    const Enrolment &a = motes_[ends.a].enrolment();
    const Enrolment &b = motes_[ends.b].enrolment();
    const mk_link *at_a = mk_node_link(&motes_[ends.a].stack(), b.identity.address);
    const mk_link *at_b = mk_node_link(&motes_[ends.b].stack(), a.identity.address);
    auto both_reached = [&](mk_link_state state) {
        return at_a != nullptr && at_b != nullptr && at_a->state >= state && at_b->state >= state;
    };
    bool a_is_lower = address_number(a.identity.address) < address_number(b.identity.address);
    bool mismatch = both_reached(MK_LINK_DERIVED) && !mk_equal(at_a->key, at_b->key, MK_KEY_BYTES);
    return {a.scheme->link_role(a.roles, b.roles, a_is_lower), mismatch ? 1 : 0,
            both_reached(MK_LINK_CONFIRMED) ? world_.last_confirmation[pair] : NEVER};
}

void Simulation::run(mk_sim_result &result) {
    bool timed_out = run_until_quiet();
    Time end = timed_out ? world_.config.max_time_ns : clock_.now();
    result.timed_out = timed_out ? 1 : 0;
    result.duration_ns = std::max(end, world_.config.min_time_ns);
    result.frames = mac_.frames();
    for (NodeId id = 0; id < motes_.size(); id++) {
        motes_[id].report(result.duration_ns, result.nodes[id]);
        mac_.report(id, result.duration_ns, result.nodes[id]);
    }
    for (size_t pair = 0; pair < world_.topology.pairs.size(); pair++) {
        result.pairs[pair] = assess(pair);
    }
}

} // namespace motekey
