#include "mote.hpp"

namespace motekey {

Mote::Mote(World &world, NodeId id, Enrolment enrolment)
    : world_(world), id_(id), enrolment_(std::move(enrolment)),
      credential_(enrolment_.credential()),
      // Entries that no neighbour could ever fill are not allocated.
      links_(std::min<size_t>(world.config.max_neighbours, world.topology.degree(id))) {
    const mk_sim_config &config = world.config;
    Time slowest = *std::max_element(std::begin(config.derive_ns), std::end(config.derive_ns));
    const mk_node_config settings{enrolment_.scheme,
                                  enrolment_.suite,
                                  &credential_,
                                  uint32_t(slowest / MILLISECOND),
                                  uint32_t(config.discovery_ms),
                                  uint8_t(config.hellos),
                                  uint8_t(config.retries),
                                  config.on_demand != 0,
                                  config.implicit_confirm != 0};
    // The stack's timers start once its DRBG has run.
    mk_node_start(&stack_, &settings, links_.data(), uint16_t(links_.size()),
                  enrolment_.seed.data(), 0, uint32_t(config.boot_ns / MILLISECOND), nullptr);
    work_for(config.boot_ns);
}

void Mote::work_for(Time duration) {
    busy_ = true;
    timer_ = NEVER;
    ledger_.enter(CpuState::active, world_.clock.now());
    world_.clock.schedule(world_.clock.now() + duration, id_, EventKind::cpu_free);
}

void Mote::finish_work() {
    busy_ = false;
    ledger_.enter(CpuState::asleep, world_.clock.now());
    if (being_sealed_) {
        world_.mac.send(id_, *being_sealed_);
        being_sealed_.reset();
    }
    if (job_done_.valid()) {
        world_.workers.finish(job_done_);
        mk_node_computed(&stack_, &job_, now_ms());
        world_.progress.key_derived();
    }
    serve();
}

Time Mote::uncharged_frame_time() {
    const mk_node_stats before = std::exchange(charged_, stack_.stats);
    return (charged_.protected_frames - before.protected_frames) * world_.config.frame_ns +
           (charged_.protected_blocks - before.protected_blocks) * world_.config.block_ns;
}

bool Mote::enqueue(const Edge &edge, const Packet &packet) {
    if (int64_t(queue_.size()) >= world_.config.queue_frames) {
        return false;
    }
    queue_.push_back({&edge, packet});
    serve();
    return true;
}

void Mote::receive_next() {
    const Arrival arrival = queue_.front();
    queue_.erase(queue_.begin());
    const Address from = address_bytes(world_.topology.nodes[arrival.edge->from].address);
    mk_reception reception;
    mk_node_receive(&stack_, from.data(), arrival.packet.bytes.data(), arrival.packet.length,
                    now_ms(), &reception);
    Time cost = uncharged_frame_time();
    messages_received_ += reception.length > 0 ? 1 : 0;
    if (reception.link_confirmed) {
        Time &latest = world_.last_confirmation[arrival.edge->pair];
        latest = std::max(latest, world_.clock.now() + cost);
    }
    if (cost > 0) {
        work_for(cost);
    }
}

void Mote::set_timer(uint32_t due_ms) {
    Time due = (world_.clock.now() / MILLISECOND + (due_ms - now_ms())) * MILLISECOND;
    if (std::exchange(timer_, due) != due) {
        world_.clock.schedule(due, id_, EventKind::timer);
    }
}

// Returns whether there may be more to do at once.
bool Mote::poll() {
    mk_request request;
    mk_node_poll(&stack_, now_ms(), world_.mac.is_free(id_), &request);
    switch (request.kind) {
    case MK_REQUEST_PERSIST:
        mk_node_persisted(&stack_);
        return true;
    case MK_REQUEST_SEND:
        being_sealed_ = {request.broadcast, address_number(request.to), request.frame_length, {}};
        std::copy_n(request.frame, request.frame_length, being_sealed_->bytes.begin());
        work_for(uncharged_frame_time());
        return false;
    case MK_REQUEST_COMPUTE:
        // The result is not needed until the simulated CPU is done, so any thread may compute it.
        job_ = request.job;
        job_done_ = world_.workers.submit([this] { mk_job_run(&job_, &stack_.config, nullptr); });
        work_for(world_.config.derive_ns[job_.role]);
        return false;
    case MK_REQUEST_TIMER:
        set_timer(request.timer_ms);
        break;
    default:
        timer_ = NEVER;
    }
    return offer_traffic();
}

bool Mote::offer_traffic() {
    return traffic_.offer(stack_, now_ms(), world_.config, world_.traffic_random);
}

void Mote::serve() {
    while (!busy_ && !queue_.empty()) {
        receive_next();
    }
    if (!busy_) {
        offer_traffic();
        while (poll()) {
        }
    }
}

void Mote::report(Time end, mk_sim_node_result &result) const {
    result.tweak = enrolment_.identity.tweak;
    result.secret_bytes = int64_t(enrolment_.source_secret.size() + enrolment_.sink_secret.size());
    result.link_keys =
        std::count_if(stack_.links, stack_.links + stack_.link_count,
                      [](const mk_link &link) { return link.state >= MK_LINK_DERIVED; });
    result.derivations = stack_.stats.derivations;
    result.overflows = stack_.stats.overflows;
    result.evictions = stack_.stats.evictions;
    result.retries = stack_.stats.retries;
    result.messages_offered = traffic_.offered();
    result.messages_received = messages_received_;
    result.cpu_ns = ledger_.spent(CpuState::active, end);
    result.cpu_sleep_ns = ledger_.spent(CpuState::asleep, end);
}

} // namespace motekey
