// One run of the built-in engine.
#pragma once

#include <deque>

#include "attack/attacker.hpp"
#include "mote.hpp"

namespace motekey {

class Simulation final : private MacUser {
  public:
    Simulation(const mk_sim_config &config, const Topology &topology,
               std::vector<Enrolment> enrolments, Progress &progress);

    void run(mk_sim_result &result);

    const Mote &mote(NodeId node) const { return motes_[node]; }
    const Attacker &attacker() const { return *attacker_; }

  private:
    Clock clock_;
    Mac mac_;
    Journal journal_;
    std::deque<Mote> motes_;
    Workers workers_; // after the motes, so that its threads stop before they go
    World world_;
    std::optional<Attacker> attacker_;
    bool timed_out_ = false;
    bool over_ = false;

    bool packet_arrived(const Edge &edge, const Packet &packet) override;
    void packet_aired(const Packet &packet) override;
    void mac_is_free(NodeId node) override;

    void plan_life(NodeId node);
    void find_keyable_pairs();
    void find_mismatches();
    void begin_rounds();
    // Until the nodes are quiet and, if `to_the_end`, until all that is planned has happened.
    void run_events(bool to_the_end);
    void handle_next_event();
};

} // namespace motekey
