// One run of the built-in engine.
#pragma once

#include <deque>

#include "mote.hpp"

namespace motekey {

class Simulation final : private MacUser {
  public:
    Simulation(const mk_sim_config &config, const Topology &topology,
               const std::vector<Enrolment> &enrolments, Progress &progress);

    void run(mk_sim_result &result);

  private:
    Clock clock_;
    Mac mac_;
    std::deque<Mote> motes_;
    Workers workers_; // after the motes, so that its threads stop before they go
    World world_;

    bool packet_arrived(const Edge &edge, const Packet &packet) override;
    void mac_is_free(NodeId node) override;

    // Returns whether the time ran out first.
    bool run_until_quiet();
    mk_sim_pair_result assess(size_t pair) const;
};

} // namespace motekey
