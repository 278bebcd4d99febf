// Simulated time, and the queue of what happens next.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <queue>
#include <tuple>
#include <vector>

namespace motekey {

using Time = int64_t; // nanoseconds
using NodeId = uint32_t;

constexpr Time MICROSECOND = 1000;
constexpr Time MILLISECOND = 1000 * MICROSECOND;
constexpr Time SECOND = 1000 * MILLISECOND;
constexpr Time NEVER = -1;

// At one instant, events happen in this order: a frame that ends does not overlap one that starts.
enum class EventKind : uint8_t {
    transmission_end,
    channel_checked,
    frame_start,
    ack_start,
    ack_timeout,
    mac_free,
    cpu_free,
    timer,
};

struct Event {
    Time time;
    uint64_t sequence;
    NodeId node;
    EventKind kind;

    bool operator>(const Event &other) const {
        return std::tie(time, kind, sequence) > std::tie(other.time, other.kind, other.sequence);
    }
};

class Clock {
  public:
    Time now() const { return now_; }
    bool idle() const { return events_.empty(); }
    const Event &next() const { return events_.top(); }

    void schedule(Time time, NodeId node, EventKind kind) {
        events_.push({time, sequence_++, node, kind});
    }
    void advance() {
        now_ = next().time;
        events_.pop();
    }
    void skip() { events_.pop(); }

    // The agenda holds what happens to the network from outside, such as a capture or a flat
    // battery. It does not keep keying from being quiet. A run waits only for entries that are
    // `awaited`.
    void plan(Time time, std::function<void()> action, bool awaited = false) {
        agenda_.emplace(time, std::pair(std::move(action), awaited));
        awaited_ += awaited ? 1 : 0;
    }
    bool awaits_plans() const { return awaited_ > 0; }
    Time next_plan() const { return agenda_.empty() ? INT64_MAX : agenda_.begin()->first; }
    void carry_out_plan() {
        auto entry = agenda_.extract(agenda_.begin());
        now_ = entry.key();
        awaited_ -= entry.mapped().second ? 1 : 0;
        entry.mapped().first();
    }

  private:
    std::multimap<Time, std::pair<std::function<void()>, bool>> agenda_;
    int64_t awaited_ = 0;
    std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
    uint64_t sequence_ = 0;
    Time now_ = 0;
};

} // namespace motekey
