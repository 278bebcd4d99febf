// The simulated key generation centre. It issues secrets with the core's own issuing code.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "modelled_suite.hpp"
#include "motekey/node.h"
#include "progress.hpp"

namespace motekey {

// All that a mote is flashed with.
struct Enrolment {
    const mk_scheme *scheme = nullptr;
    const mk_suite *suite = nullptr;
    std::array<uint8_t, MK_NETWORK_BYTES> network{};
    mk_identity identity{};
    mk_role roles = MK_ROLE_NONE;
    std::vector<uint8_t> source_secret;
    std::vector<uint8_t> sink_secret;
    std::array<uint8_t, MK_SEED_BYTES> seed{};

    // Points into this object.
    mk_credential credential() const;
};

class Authority {
  public:
    Authority(const mk_sim_config &config, const std::vector<mk_sim_node> &nodes,
              Progress &progress);

    // Valid while the authority lives.
    const std::vector<Enrolment> &enrolments() const { return enrolments_; }

  private:
    const mk_host_suite *host_;
    std::vector<uint8_t> master_;
    std::unique_ptr<ModelledSuite> modelled_;
    std::vector<Enrolment> enrolments_;

    void issue(Enrolment &enrolment) const;
    std::vector<uint8_t> secret(const Enrolment &enrolment, mk_role group) const;
};

} // namespace motekey
