#include "simulation.hpp"

namespace motekey {
namespace {

bool is_for_mote(const Event &event) {
    return event.kind == EventKind::timer || event.kind == EventKind::cpu_free;
}

} // namespace

Simulation::Simulation(const mk_sim_config &config, const Topology &topology,
                       std::vector<Enrolment> enrolments, Progress &progress)
    : mac_(config, topology, clock_, *this), journal_(topology, clock_),
      workers_(config.threads), world_{config,   topology,
                                       clock_,   mac_,
                                       workers_, progress,
                                       journal_, Random(config.seed, Stream::traffic)} {
    if (config.rounds > 0) {
        world_.station_identity = enrolments.at(config.station).identity;
    }
    enrolments.resize(topology.nodes.size());
    for (NodeId id = 0; id < enrolments.size(); id++) {
        motes_.emplace_back(world_, id, std::move(enrolments[id]));
    }
    find_keyable_pairs();
    for (NodeId id = 0; id < topology.node_count(); id++) {
        plan_life(id);
    }
    if (config.attack.present != 0) {
        attacker_.emplace(world_, motes_);
    }
}

void Simulation::plan_life(NodeId node) {
    const mk_sim_node &plan = world_.topology.nodes[node];
    Mote &mote = motes_[node];
    if (plan.boot_ns == 0) {
        mote.switch_on();
    } else {
        auto boot_late = [this, node, &mote] {
            if (!mote.is_dead() && !mote.is_on()) {
                journal_.note(MK_SIM_BOOTED, node);
                mote.switch_on();
            }
        };
        clock_.plan(plan.boot_ns, boot_late, true);
    }
    if (plan.fail_ns != NEVER) {
        clock_.plan(plan.fail_ns, [&mote] { mote.die(); });
    }
}

bool Simulation::packet_arrived(const Edge &edge, const Packet &packet) {
    return motes_[edge.to].enqueue(edge, packet);
}

void Simulation::packet_aired(const Packet &packet) {
    if (attacker_) {
        attacker_->overhear(packet);
    }
}

void Simulation::mac_is_free(NodeId node) { motes_[node].serve(); }

void Simulation::handle_next_event() {
    const Event event = clock_.next();
    clock_.advance();
    is_for_mote(event) ? motes_[event.node].handle(event) : mac_.handle(event);
}

void Simulation::run_events(bool to_the_end) {
    while (!timed_out_ && !over_) {
        world_.progress.stop_if_cancelled();
        while (!clock_.idle() && is_for_mote(clock_.next()) &&
               !motes_[clock_.next().node].awaits(clock_.next())) {
            clock_.skip();
        }
        bool plans_remain =
            clock_.awaits_plans() || clock_.next_plan() <= world_.config.min_time_ns;
        if (clock_.idle() && !(to_the_end && plans_remain)) {
            return;
        }
        bool plan_is_next = clock_.idle() || clock_.next_plan() <= clock_.next().time;
        timed_out_ =
            (plan_is_next ? clock_.next_plan() : clock_.next().time) > world_.config.max_time_ns;
        if (!timed_out_) {
            plan_is_next ? clock_.carry_out_plan() : handle_next_event();
        }
    }
}

// From the secrets as they were issued.
void Simulation::find_keyable_pairs() {
    const Topology &topology = world_.topology;
    workers_.for_each(topology.pairs.size(), [&](size_t pair) {
        const mk_sim_pair &ends = topology.pairs[pair];
        if (topology.is_device(ends.b) || topology.is_device(ends.a) || ends.power < 1) {
            return;
        }
        const Enrolment &a = motes_[ends.a].memory().flash;
        const Enrolment &b = motes_[ends.b].memory().flash;
        mk_role role =
            mk_link_role(a.scheme, a.identity.address, a.roles, b.identity.address, b.roles);
        Key key;
        if (a.scheme->predistribution == nullptr || a.derive(key, b.identity, role) == MK_OK) {
            journal_.pairs[pair].role_of_a = role;
        }
    });
}

void Simulation::find_mismatches() {
    for (size_t pair = 0; pair < journal_.pairs.size(); pair++) {
        const Mote &a = motes_[world_.topology.pairs[pair].a];
        const Mote &b = motes_[world_.topology.pairs[pair].b];
        auto role = mk_role(journal_.pairs[pair].role_of_a);
        if (role == MK_ROLE_NONE || a.is_hostile() || b.is_hostile()) {
            continue;
        }
        const mk_link *at_a =
            mk_node_link_as(&a.memory().stack, b.memory().flash.identity.address, role);
        const mk_link *at_b = mk_node_link_as(&b.memory().stack, a.memory().flash.identity.address,
                                              mk_role_opposite(role));
        if (at_a != nullptr && at_b != nullptr &&
            std::min(at_a->state, at_b->state) >= MK_LINK_DERIVED &&
            !mk_equal(at_a->key, at_b->key, MK_KEY_BYTES)) {
            journal_.pairs[pair].mismatch = 1;
        }
    }
}

// As if the base station had announced the time once keying was quiet.
void Simulation::begin_rounds() {
    const mk_sim_config &config = world_.config;
    world_.first_round = (clock_.now() / SECOND + 1) * SECOND;
    for (int64_t round = 0; round < config.rounds; round++) {
        clock_.plan(world_.first_round + round * config.round_ms * MILLISECOND, [this, round] {
            journal_.note(MK_SIM_ROUND, -1, -1, round);
            world_.progress.round_begun();
        });
    }
    // Retries to a fake sink would otherwise draw the run out, and be billed as idle listening.
    Time end = world_.first_round + config.rounds * config.round_ms * MILLISECOND;
    clock_.plan(std::max(end, config.min_time_ns), [this] { over_ = !clock_.awaits_plans(); });
    for (Mote &mote : motes_) {
        mote.begin_rounds();
    }
}

void Simulation::run(mk_sim_result &result) {
    run_events(false);
    find_mismatches();
    if (!timed_out_ && world_.config.rounds > 0) {
        begin_rounds();
    }
    if (!timed_out_ && attacker_) {
        attacker_->keying_is_quiet();
    }
    run_events(true);
    find_mismatches();
    if (attacker_) {
        attacker_->read_recordings();
    }

    result.timed_out = timed_out_ ? 1 : 0;
    result.duration_ns =
        timed_out_ ? world_.config.max_time_ns : std::max(clock_.now(), world_.config.min_time_ns);
    result.frames = mac_.frames();
    result.counts = journal_.counts;
    for (NodeId id = 0; id < motes_.size(); id++) {
        motes_[id].report(result.duration_ns, result.nodes[id]);
    }
    std::copy(journal_.pairs.begin(), journal_.pairs.end(), result.pairs);
    result.events = new mk_sim_event[journal_.events.size()];
    result.event_count = int64_t(journal_.events.size());
    std::copy(journal_.events.begin(), journal_.events.end(), result.events);
}

} // namespace motekey
