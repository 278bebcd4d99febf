#include "authority.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "random.hpp"
#include "topology.hpp"
#include "workers.hpp"

namespace motekey {
namespace {

constexpr size_t NODES_PER_TASK = 64;

const mk_scheme *find_scheme(const char *name) {
    size_t index = 0;
    while (mk_scheme_at(index) != nullptr && std::strcmp(mk_scheme_at(index)->name, name) != 0) {
        index++;
    }
    return mk_scheme_at(index);
}

void require(mk_status status) {
    if (status != MK_OK) {
        throw std::runtime_error("issuing failed with status " + std::to_string(status));
    }
}

} // namespace

mk_credential Enrolment::credential() const {
    mk_credential credential{{}, identity, roles, source_secret.data(), sink_secret.data()};
    std::copy(network.begin(), network.end(), credential.network);
    return credential;
}

Authority::Authority(const mk_sim_config &config, const std::vector<mk_sim_node> &nodes,
                     Progress &progress)
    : host_(mk_host_suite_find(config.suite, false)) {
    Enrolment common;
    common.scheme = find_scheme(config.scheme);
    if (host_ == nullptr || common.scheme == nullptr ||
        common.scheme->pairing_type != host_->suite->pairing_type) {
        throw std::invalid_argument("no such scheme on such a suite");
    }

    std::array<uint8_t, MK_SEED_BYTES> entropy{};
    mk_drbg drbg;
    Random(config.seed, Stream::key_material).fill(entropy.data(), entropy.size());
    mk_drbg_init(&drbg, entropy.data(), entropy.size(), nullptr);
    mk_drbg_generate(&drbg, common.network.data(), common.network.size(), nullptr);
    master_.resize(host_->scalar_bytes);
    mk_generate_master(host_, master_.data(), &drbg);
    if (config.modelled != 0) {
        modelled_ = std::make_unique<ModelledSuite>(*host_, master_);
    }
    common.suite = modelled_ ? modelled_.get() : host_->suite;

    Random protocol(config.seed, Stream::protocol);
    enrolments_.assign(nodes.size(), common);
    for (size_t i = 0; i < nodes.size(); i++) {
        const Address address = address_bytes(nodes[i].address);
        std::copy(address.begin(), address.end(), enrolments_[i].identity.address);
        enrolments_[i].roles = mk_role(nodes[i].roles);
        protocol.fill(enrolments_[i].seed.data(), MK_SEED_BYTES);
    }

    Workers workers(config.threads);
    std::vector<std::future<void>> tasks;
    for (size_t first = 0; first < nodes.size(); first += NODES_PER_TASK) {
        tasks.push_back(workers.submit([this, first, &progress] {
            for (size_t i = first; i < std::min(first + NODES_PER_TASK, enrolments_.size()); i++) {
                progress.stop_if_cancelled();
                issue(enrolments_[i]);
                progress.node_issued();
            }
        }));
    }
    for (std::future<void> &task : tasks) {
        workers.finish(task);
    }
}

void Authority::issue(Enrolment &enrolment) const {
    require(mk_choose_tweak_var(host_, enrolment.network.data(), &enrolment.identity));
    if (host_->suite->pairing_type == 1) {
        enrolment.source_secret = secret(enrolment, MK_ROLE_BOTH);
    } else {
        enrolment.source_secret = secret(enrolment, MK_ROLE_SOURCE);
        enrolment.sink_secret = secret(enrolment, MK_ROLE_SINK);
    }
}

std::vector<uint8_t> Authority::secret(const Enrolment &enrolment, mk_role group) const {
    if ((enrolment.roles & group) != group) {
        return {};
    }
    std::vector<uint8_t> bytes(mk_point_bytes(host_->suite, group));
    if (modelled_) {
        modelled_->issue_token(bytes.data(), enrolment.identity, group);
    } else {
        require(mk_issue_secret(host_, bytes.data(), master_.data(), enrolment.network.data(),
                                &enrolment.identity, group));
    }
    return bytes;
}

} // namespace motekey
