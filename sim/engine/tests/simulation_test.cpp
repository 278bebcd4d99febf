#include "settings.hpp"

namespace motekey {
namespace {

class Runs : public testing::Test {
  public:
    mk_sim_config config = plain_config();
    mk_sim_progress shared{};
    Progress progress{shared};
    const Topology topology = clique(6);
    std::vector<mk_sim_node_result> nodes{topology.nodes.size()};
    std::vector<mk_sim_pair_result> pairs{topology.pairs.size()};
    mk_sim_result result{0, 0, {}, nodes.data(), pairs.data(), {}};

    void run(const std::vector<Enrolment> &enrolments) {
        Simulation(config, topology, enrolments, progress).run(result);
    }
    bool run() {
        return mk_sim_run(&config, topology.nodes.data(), nodes.size(), topology.pairs.data(),
                          pairs.size(), &shared, &result);
    }
    long keyed() const {
        return std::count_if(pairs.begin(), pairs.end(), [](auto p) { return p.keyed_ns >= 0; });
    }
    long mismatches() const {
        return std::count_if(pairs.begin(), pairs.end(), [](auto p) { return p.mismatch != 0; });
    }
};

TEST_F(Runs, ACpuDoesOneDerivationAtATime) {
    ASSERT_TRUE(run());
    EXPECT_EQ(keyed(), 15);
    EXPECT_EQ(mismatches(), 0);
    EXPECT_EQ(nodes[0].cpu_ns, 5 * 2 * SECOND);
    EXPECT_GT(result.duration_ns, 11 * SECOND);
}

TEST_F(Runs, ASecretFromAnotherMasterKeyShowsAsMismatches) {
    const Authority authority(config, topology.nodes, progress);
    std::vector<Enrolment> enrolments = authority.enrolments();
    const std::vector<uint8_t> other_master(32, 1);
    ASSERT_EQ(mk_issue_secret(mk_host_suite_find("ss271", false),
                              enrolments[0].source_secret.data(), other_master.data(),
                              enrolments[0].network.data(), &enrolments[0].identity, MK_ROLE_BOTH),
              MK_OK);
    run(enrolments);
    EXPECT_EQ(mismatches(), 5);
    EXPECT_EQ(keyed(), 10);
}

TEST_F(Runs, TheOracleServesOnlyTheHolderOfAValidToken) {
    config.modelled = 1;
    config.scheme = "dupont-enge";
    config.suite = "mnt160";
    const Authority authority(config, topology.nodes, progress);
    std::vector<Enrolment> enrolments = authority.enrolments();
    ASSERT_EQ(enrolments[0].sink_secret.size(), 80U);
    enrolments[0].sink_secret = enrolments[1].sink_secret;
    run(enrolments);
    EXPECT_EQ(nodes[0].derivations, 0);
    EXPECT_EQ(keyed(), 10);
}

TEST_F(Runs, TimeCanRunOutDuringADerivation) {
    config.max_time_ns = 4 * SECOND;
    ASSERT_TRUE(run());
    EXPECT_EQ(result.timed_out, 1);
    EXPECT_EQ(nodes[0].derivations, 1);
    EXPECT_EQ(nodes[0].cpu_ns + nodes[0].cpu_sleep_ns, 4 * SECOND);
}

TEST_F(Runs, CanBeCancelled) {
    shared.cancel = 1;
    EXPECT_FALSE(run());
    EXPECT_STREQ(result.error, "cancelled");
}

} // namespace
} // namespace motekey
