// The computer behind the base station. It is on mains power, so its work is not charged.
#pragma once

#include <map>
#include <set>

#include "authority.hpp"
#include "mac.hpp"

namespace motekey {

class Station {
  public:
    // The number of readings in the aggregate, or 0 if it is forged or was seen before.
    int64_t take(const mk_node_config &config, const Packet &packet);

  private:
    std::map<uint64_t, Key> keys_;
    std::set<std::pair<uint64_t, uint16_t>> seen_;
};

} // namespace motekey
