// A simulated mote: the real stack on a CPU that does one thing at a time, for the calibrated time.
#pragma once

#include <optional>

#include "authority.hpp"
#include "mac.hpp"
#include "traffic.hpp"
#include "workers.hpp"

namespace motekey {

// What the motes of one run share.
struct World {
    const mk_sim_config &config;
    const Topology &topology;
    Clock &clock;
    Mac &mac;
    Workers &workers;
    Progress &progress;
    Random traffic_random;
    std::vector<Time> last_confirmation; // by pair
};

class Mote {
  public:
    Mote(World &world, NodeId id, Enrolment enrolment);
    Mote(const Mote &) = delete; // the stack points into it
    Mote &operator=(const Mote &) = delete;

    bool enqueue(const Edge &edge, const Packet &packet);
    void finish_work();
    // Does whatever is next, unless the CPU is busy.
    void serve();
    bool awaits_timer(Time time) const { return timer_ == time; }

    const Enrolment &enrolment() const { return enrolment_; }
    const mk_node &stack() const { return stack_; }
    void report(Time end, mk_sim_node_result &result) const;

  private:
    struct Arrival {
        const Edge *edge;
        Packet packet;
    };

    World &world_;
    NodeId id_;
    Enrolment enrolment_;
    mk_credential credential_;
    std::vector<mk_link> links_;
    mk_node stack_{};
    Traffic traffic_;
    int64_t messages_received_ = 0;

    std::vector<Arrival> queue_;
    bool busy_ = false;
    Time timer_ = NEVER;
    std::optional<Packet> being_sealed_;
    mk_job job_{};
    std::future<void> job_done_;
    mk_node_stats charged_{};
    Ledger<CpuState> ledger_;

    uint32_t now_ms() const { return uint32_t(world_.clock.now() / MILLISECOND); }
    void work_for(Time duration);
    Time uncharged_frame_time();
    void receive_next();
    bool offer_traffic();
    bool poll();
    void set_timer(uint32_t due_ms);
};

} // namespace motekey
