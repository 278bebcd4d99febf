// A mote's life: booting, its battery, death and capture.
#include <cmath>

#include "mote.hpp"

namespace motekey {
namespace {

constexpr Time MIN_BATTERY_INTERVAL = 10 * MILLISECOND;
constexpr uint8_t STACK_QUEUE_FRAMES = 8;

// Entries that no neighbour could ever fill are not allocated.
size_t table_size(const World &world, NodeId id) {
    const mk_sim_config &config = world.config;
    size_t each = config.rounds > 0 || config.battery_mj > 0 ? 2 : 1;
    return config.attack.present != 0
               ? config.max_neighbours
               : std::min<size_t>(config.max_neighbours, each * world.topology.degree(id));
}

void add_stack_counts(mk_sim_node_result &total, const mk_node &stack) {
    total.derivations += stack.stats.derivations;
    total.overflows += stack.stats.overflows;
    total.evictions += stack.stats.evictions;
    total.retries += stack.stats.retries;
    total.queue_drops += stack.stats.queue_drops;
    total.rounds_led += stack.cluster.stats.rounds_led;
}

void copy_reading_counts(mk_sim_node_result &result, const mk_node &stack) {
    result.readings_taken = stack.cluster.stats.readings_taken;
    result.readings_sent = stack.cluster.stats.readings_sent;
    result.orphaned = stack.cluster.stats.orphaned;
}

uint16_t level_of(double share) { return uint16_t(std::lround(share * MK_BATTERY_FULL)); }

} // namespace

Mote::Mote(World &world, NodeId id, Enrolment enrolment) : world_(world), id_(id) {
    tally_.tweak = enrolment.identity.tweak;
    tally_.secret_bytes = int64_t(enrolment.source_secret.size() + enrolment.sink_secret.size() +
                                  enrolment.station_key.size());
    memory_.flash = std::move(enrolment);
}

mk_node_config Mote::stack_config() const {
    const mk_sim_config &config = world_.config;
    const Enrolment &flash = memory_.flash;
    Time slowest = *std::max_element(std::begin(config.derive_ns), std::end(config.derive_ns));
    mk_node_config settings{};
    settings.scheme = flash.scheme;
    settings.setup = flash.setup;
    settings.credential = flash.credential();
    settings.derive_ms = uint32_t(slowest / MILLISECOND);
    settings.discovery_ms = uint32_t(config.discovery_ms);
    settings.hellos = uint8_t(config.hellos);
    settings.retries = uint8_t(config.retries);
    settings.on_demand = config.on_demand != 0 && !world_.topology.is_device(id_);
    settings.implicit_confirm = config.implicit_confirm != 0 && !world_.topology.is_device(id_);
    settings.path_keys = config.path_keys != 0;
    settings.clusters = {
        uint16_t(config.rounds), uint32_t(config.round_ms),
        uint32_t(std::lround(MK_WHOLE_ROUND * (fake_sink_ ? 1 : config.head_period))),
        world_.station_identity, flash.station_key.empty() ? nullptr : flash.station_key.data()};
    if (!hostile_) {
        settings.unproved_interval_ms = uint32_t(config.unproved_interval_ms);
        settings.unproved_burst = uint8_t(config.unproved_burst);
        settings.delete_sink_below_level = level_of(config.delete_sink_below);
        settings.delete_sink_below_degree = uint16_t(config.delete_sink_below_degree);
        settings.wipe_below_level = level_of(config.wipe_below);
    }
    return settings;
}

void Mote::switch_on() {
    on_ = true;
    add_stack_counts(tally_, stack());
    charged_ = {};
    rounds_led_ = 0;
    memory_.links.resize(table_size(world_, id_));
    memory_.queue.resize(
        world_.config.rounds > 0 || world_.config.path_keys != 0 ? STACK_QUEUE_FRAMES : 0);
    const mk_node_memory arrays{memory_.links.data(), uint16_t(memory_.links.size()),
                                memory_.queue.data(), uint8_t(memory_.queue.size())};
    const mk_node_config settings = stack_config();
    work_for(world_.config.boot_ns);
    // The stack's timers start once its DRBG has run.
    mk_node_start(&stack(), &settings, &arrays, memory_.flash.seed.data(), boots_,
                  uint32_t(busy_until_ / MILLISECOND), nullptr);
    world_.mac.switch_on(id_, memory_.flash.address());
    if (world_.first_round != NEVER) {
        begin_rounds();
    }
    watch_battery();
}

void Mote::begin_rounds() {
    if (on_) {
        mk_node_sense(&stack(), uint16_t(id_));
        mk_node_begin_rounds(&stack(), uint32_t(world_.first_round / MILLISECOND), now_ms());
        serve();
    }
}

void Mote::die() {
    if (dead_ || hostile_) {
        return;
    }
    dead_ = true;
    world_.journal.note(MK_SIM_DIED, id_);
    if (std::exchange(on_, false)) {
        await_job();
        arrivals_.clear();
        being_sealed_.reset();
        busy_until_ = timer_ = NEVER;
        ledger_.enter(CpuState::unpowered, world_.clock.now());
        world_.mac.switch_off(id_);
    }
}

bool Mote::has_battery() const {
    const mk_sim_config &config = world_.config;
    return config.battery_mj > 0 && !hostile_ && !(config.rounds > 0 && id_ == config.station);
}

double Mote::battery_level() const {
    const mk_sim_config &config = world_.config;
    if (!has_battery()) {
        return 1;
    }
    mk_sim_node_result spent{};
    report_times(world_.clock.now(), spent);
    double picojoules = double(spent.cpu_ns) * config.cpu_mw +
                        double(spent.cpu_sleep_ns) * config.sleep_mw +
                        double(spent.radio_tx_ns) * config.radio_tx_mw +
                        double(spent.radio_rx_ns + spent.radio_listen_ns) * config.radio_rx_mw +
                        double(spent.radio_off_ns) * config.radio_off_mw;
    return std::max(0.0, world_.topology.nodes[id_].charge - picojoules / 1e9 / config.battery_mj);
}

// Looks again at the earliest time that the next threshold could be reached.
void Mote::watch_battery() {
    if (!on_ || !has_battery()) {
        return;
    }
    const mk_sim_config &config = world_.config;
    const double level = battery_level();
    if (level <= 0) {
        die();
        return;
    }
    double next = 0;
    for (double share : {config.wipe_below, config.delete_sink_below}) {
        double threshold = double(level_of(share)) / MK_BATTERY_FULL;
        next = threshold <= level ? std::max(next, threshold) : next;
    }
    double most_mw = config.cpu_mw + std::max(config.radio_rx_mw, config.radio_tx_mw);
    double seconds = std::min((level - next) * config.battery_mj / most_mw, 1e9);
    world_.clock.plan(world_.clock.now() + std::max(MIN_BATTERY_INTERVAL, Time(seconds * SECOND)),
                      [this] { watch_battery(); });
    battery_unread_ = true;
    serve();
}

void Mote::turn_hostile() {
    await_job();
    if (!std::exchange(hostile_, true)) {
        copy_reading_counts(tally_, stack()); // only honest readings count
    }
    if (on_) {
        stack().config = stack_config();
    }
}

void Mote::take_over(const Enrolment &enrolment, bool as_fake_sink) {
    await_job();
    memory_.flash = enrolment;
    fast_ = true;
    fake_sink_ = as_fake_sink;
    turn_hostile();
    if (!on_) {
        switch_on();
    }
}

void Mote::report_times(Time end, mk_sim_node_result &result) const {
    result.cpu_ns = ledger_.spent(CpuState::active, end);
    result.cpu_sleep_ns = ledger_.spent(CpuState::asleep, end);
    world_.mac.report(id_, end, result);
}

void Mote::report(Time end, mk_sim_node_result &result) const {
    result = tally_;
    add_stack_counts(result, memory_.stack);
    if (!hostile_) {
        copy_reading_counts(result, memory_.stack);
    }
    result.link_keys =
        std::count_if(memory_.links.begin(), memory_.links.end(),
                      [](const mk_link &link) { return link.state >= MK_LINK_DERIVED; });
    result.messages_offered = traffic_.offered();
    report_times(end, result);
}

} // namespace motekey
