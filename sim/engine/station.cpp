#include "station.hpp"

namespace motekey {

int64_t Station::take(const mk_node_config &config, const Packet &packet) {
    mk_frame frame;
    if (!packet.parse(frame)) {
        return 0;
    }
    const uint64_t head = address_number(frame.sender.address);
    Key key;
    if (auto known = keys_.find(head); known != keys_.end()) {
        key = known->second;
    } else if (mk_station_key(key.data(), &config, &frame.sender, nullptr) != MK_OK) {
        return 0;
    }
    mk_aggregate aggregate;
    if (!mk_station_open(&aggregate, &frame, &config.credential.identity, key.data())) {
        return 0;
    }
    keys_.emplace(head, key);
    return seen_.emplace(head, aggregate.round).second ? aggregate.count : 0;
}

} // namespace motekey
