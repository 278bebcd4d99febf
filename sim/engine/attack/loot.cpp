#include "attack/loot.hpp"

namespace motekey {

Loot::Loot(const World &world, const Enrolment &network)
    : counterfeiter_(world.config, world.topology, Stream::counterfeit) {
    public_.scheme = network.scheme;
    public_.setup = network.setup;
    public_.network = network.network;
    public_.roles = MK_ROLE_BOTH;
    const mk_predistribution *keys = public_.scheme->predistribution;
    if (keys != nullptr && keys->learn != nullptr) {
        learned_.resize(keys->loot_bytes(&public_.setup));
    }
}

void Loot::add(const Memory &memory) {
    const Enrolment &flash = memories_.emplace(memory.flash.address(), memory).first->second.flash;
    if (flash.roles == MK_ROLE_NONE) {
        return;
    }
    if (best_captured_ == nullptr || flash.roles > best_captured_->roles) {
        best_captured_ = &flash;
    }
    if (!learned_.empty()) {
        const mk_credential credential = flash.credential();
        public_.scheme->predistribution->learn(learned_.data(), &public_.setup, &credential);
    }
}

const Memory *Loot::memory_of(uint64_t address) const {
    auto found = memories_.find(address);
    return found == memories_.end() ? nullptr : &found->second;
}

Enrolment Loot::counterfeit(const mk_identity &identity) const {
    Enrolment made = public_;
    made.identity = identity;
    counterfeiter_.issue(made);
    return made;
}

Enrolment Loot::forge(const mk_identity &target) const {
    if (best_captured_ == nullptr) {
        return counterfeit(target);
    }
    Enrolment guess = *best_captured_;
    guess.identity = target;
    if (!learned_.empty()) {
        public_.scheme->predistribution->forge(guess.source_secret.data(), learned_.data(),
                                               &public_.setup, &target);
    }
    return guess;
}

Enrolment Loot::complete(Enrolment captured) const {
    if (captured.roles == MK_ROLE_NONE) {
        return counterfeit(captured.identity);
    }
    if (captured.roles != MK_ROLE_BOTH) {
        captured.sink_secret = counterfeit(captured.identity).sink_secret;
        captured.roles = MK_ROLE_BOTH;
    }
    return captured;
}

mk_identity Loot::make_identity(uint64_t address) const {
    mk_identity identity{};
    std::copy_n(address_bytes(address).begin(), MK_ADDRESS_BYTES, identity.address);
    counterfeiter_.choose_tweak(public_.network.data(), identity);
    return identity;
}

} // namespace motekey
