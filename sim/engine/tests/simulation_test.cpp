#include "settings.hpp"

namespace motekey {
namespace {

TEST(Runs, ACpuDoesOneDerivationAtATime) {
    Trial trial(plain_config(), clique(6));
    trial.run();
    EXPECT_EQ(trial.keyed(), 15);
    EXPECT_EQ(trial.mismatches(), 0);
    EXPECT_EQ(trial.nodes[0].cpu_ns, 5 * 2 * SECOND);
    EXPECT_GT(trial.result.duration_ns, 11 * SECOND);
}

TEST(Runs, AnotherNodesSecretShowsAsMismatchesWithRealOrModelledCrypto) {
    for (int64_t modelled : {0, 1}) {
        mk_sim_config config = plain_config();
        config.modelled = modelled;
        config.scheme = "dupont-enge";
        config.suite = "mnt160";
        Trial trial(config, clique(6));
        ASSERT_EQ(trial.enrolments[0].sink_secret.size(), 80U);
        trial.enrolments[0].sink_secret = trial.enrolments[1].sink_secret;
        trial.run();
        EXPECT_EQ(trial.mismatches(), 5);
        EXPECT_EQ(trial.keyed(), 10);
    }
}

TEST(Runs, TimeCanRunOutDuringADerivation) {
    mk_sim_config config = plain_config();
    config.max_time_ns = 4 * SECOND;
    Trial trial(config, clique(6));
    trial.run();
    EXPECT_EQ(trial.result.timed_out, 1);
    EXPECT_EQ(trial.nodes[0].derivations, 1);
    EXPECT_EQ(trial.nodes[0].cpu_ns + trial.nodes[0].cpu_sleep_ns, 4 * SECOND);
}

TEST(Runs, CanBeCancelled) {
    Trial trial(plain_config(), clique(40));
    trial.shared.cancel = 1;
    EXPECT_FALSE(mk_sim_run(&trial.config, trial.topology.nodes.data(), trial.nodes.size(),
                            trial.topology.pairs.data(), trial.pairs.size(), &trial.shared,
                            &trial.result));
    EXPECT_STREQ(trial.result.error, "cancelled");
}

} // namespace
} // namespace motekey
