// Discovery, roles, confirmation, retries and the neighbour table.
#include <random>

#include "bench.hpp"

namespace {

using Texts = std::vector<std::string>;

TEST(Keying, EveryPairingSchemeGivesEveryPairItsOwnKey) {
    for (const mk_scheme *scheme :
         {&mk_scheme_sok, &mk_scheme_dupont_enge, &mk_scheme_source_sink}) {
        Bench bench(*scheme);
        bench.add(3);
        bench.run(20'000);
        for (int a = 0; a < 3; a++) {
            int b = (a + 1) % 3;
            int c = (a + 2) % 3;
            ASSERT_TRUE(bench.keyed(a, b)) << scheme->name;
            EXPECT_TRUE(mk_equal(bench.link(a, b)->key, bench.link(b, a)->key, MK_KEY_BYTES));
            EXPECT_FALSE(mk_equal(bench.link(a, b)->key, bench.link(a, c)->key, MK_KEY_BYTES));
            EXPECT_EQ(bench.nodes[a].stack.stats.derivations, 2U);
        }
    }
}

TEST(Keying, TheLowerAddressIsTheSourceUnlessTheSecretsDecide) {
    Bench bench(mk_scheme_source_sink);
    bench.add(2);
    bench.add(2, 8, MK_ROLE_SOURCE);
    bench.add(1, 8, MK_ROLE_SINK);
    bench.run(30'000);
    EXPECT_EQ(bench.link(0, 1)->role, MK_ROLE_SOURCE);
    EXPECT_EQ(bench.link(1, 0)->role, MK_ROLE_SINK);
    EXPECT_EQ(bench.link(0, 2)->role, MK_ROLE_SINK);
    EXPECT_TRUE(bench.keyed(0, 2) && bench.keyed(2, 4) && bench.keyed(1, 4));
    EXPECT_EQ(bench.link(2, 3), nullptr);
}

TEST(Keying, ANodeFromAnotherKgcIsNeverConfirmed) {
    Bench bench;
    bench.add(1);
    bench.add(1, 8, MK_ROLE_BOTH, 8);
    bench.run(5'000);
    const mk_message &message = bench.send(0, 1, "secret");
    bench.run();
    EXPECT_FALSE(bench.confirmed(0, 1) || bench.confirmed(1, 0));
    EXPECT_EQ(message.state, MK_MESSAGE_FAILED);
    EXPECT_EQ(bench.protected_frames(), 2 * (1 + bench.config.retries));
}

TEST(Keying, ARetryReusesTheKey) {
    Bench bench;
    bench.drop = [&](const Sent &sent, int) {
        return sent.to >= 0 && bench.protected_frames() < 6;
    };
    bench.add(2);
    bench.run();
    EXPECT_TRUE(bench.keyed(0, 1));
    EXPECT_GE(bench.nodes[0].stack.stats.retries, 2U);
    EXPECT_EQ(bench.nodes[0].stack.stats.derivations, 1U);
}

TEST(Keying, OnDemandDerivesOnlyWhatIsUsed) {
    Bench bench;
    bench.config.on_demand = true;
    bench.add(3);
    bench.run(20'000);
    EXPECT_EQ(bench.protected_frames(), 0);
    const mk_message &message = bench.send(0, 1, "reading");
    bench.run(20'000);
    EXPECT_EQ(message.state, MK_MESSAGE_SENT);
    EXPECT_EQ(bench.nodes[1].received, Texts{"reading"});
    EXPECT_TRUE(bench.keyed(0, 1));
    EXPECT_EQ(bench.nodes[2].stack.stats.derivations, 0U);
}

TEST(Keying, ImplicitConfirmationAddsNoFrameToAnExchange) {
    Bench bench;
    bench.config.implicit_confirm = true;
    bench.add(2);
    bench.run(20'000);
    EXPECT_EQ(bench.protected_frames(), 0);
    EXPECT_FALSE(bench.confirmed(0, 1));
    bench.send(0, 1, "question");
    bench.send(1, 0, "answer");
    bench.run(20'000);
    EXPECT_TRUE(bench.keyed(0, 1));
    EXPECT_EQ(bench.protected_frames(), 2);
    EXPECT_EQ(bench.nodes[1].received, Texts{"question"});
    EXPECT_EQ(bench.nodes[0].received, Texts{"answer"});
}

TEST(Keying, AHeldPayloadArrivesAtMostOnceWhateverIsLost) {
    int arrived = 0;
    for (unsigned lost = 0; lost < 32; lost++) {
        Bench bench;
        bench.config.implicit_confirm = true;
        bench.config.on_demand = lost % 3 == 0;
        bench.drop = [&](const Sent &sent, int) {
            return sent.to >= 0 && ((lost >> (bench.protected_frames() - 1)) & 1U) != 0;
        };
        bench.add(2);
        bench.run(10'000);
        bench.send(0, 1, "a");
        bench.send(1, 0, "b");
        bench.run(200'000);
        EXPECT_TRUE(bench.keyed(0, 1)) << lost;
        for (const TestNode &node : bench.nodes) {
            EXPECT_LE(node.received.size(), 1U) << lost;
            arrived += int(node.received.size());
        }
    }
    EXPECT_GT(arrived, 32);
}

TEST(Keying, ALateNodeIsAnswered) {
    Bench bench;
    bench.config.implicit_confirm = true;
    bench.add(2);
    bench.run(20'000);
    bench.add(1);
    bench.run(20'000);
    bench.send(2, 0, "late");
    bench.run(1'000);
    EXPECT_EQ(bench.nodes[0].received, Texts{"late"});
}

TEST(Keying, BadMessagesFailAtOnce) {
    Bench bench;
    bench.add(2);
    bench.run(10'000);
    EXPECT_EQ(bench.send(0, 5, "nobody").state, MK_MESSAGE_FAILED);
    EXPECT_EQ(bench.send(0, 1, "").state, MK_MESSAGE_FAILED);
    EXPECT_EQ(bench.send(0, 1, std::string(65, 'x')).state, MK_MESSAGE_FAILED);
    EXPECT_EQ(bench.send(0, 1, std::string(64, 'x')).state, MK_MESSAGE_QUEUED);
}

TEST(Table, NewcomersNeverEvictConfirmedPeersAndAreCounted) {
    Bench bench;
    bench.add(1, 2);
    bench.add(2);
    bench.run(20'000);
    bench.add(2);
    bench.run();
    EXPECT_TRUE(bench.keyed(0, 1) && bench.keyed(0, 2));
    EXPECT_EQ(bench.link(0, 3), nullptr);
    EXPECT_GT(bench.nodes[0].stack.stats.overflows, 0U);
    EXPECT_EQ(bench.nodes[0].stack.stats.evictions, 0U);
}

TEST(Table, APeerThatAsksDisplacesOneThatWasOnlyHeard) {
    Bench bench;
    bench.config.on_demand = true;
    bench.add(1, 1);
    bench.add(2);
    bench.run(5'000);
    int outsider = bench.link(0, 1) == nullptr ? 1 : 2;
    bench.send(outsider, 0, "let me in");
    bench.run(20'000);
    EXPECT_TRUE(bench.keyed(0, outsider));
    EXPECT_EQ(bench.link(0, 3 - outsider), nullptr);
    EXPECT_EQ(bench.nodes[0].stack.stats.evictions, 1U);
}

TEST(Table, AnIdentityThatDoesNotHashIsRejectedAndDoesNotBlockTheTrueOne) {
    Bench bench;
    bench.add(2);
    mk_identity &identity = bench.nodes[1].stack.config.credential.identity;
    const mk_host_suite *host = mk_host_suite_find("ss271", false);
    while (host->accepts_var(bench.nodes[1].credential.network, &identity)) {
        identity.tweak++;
    }
    bench.run(10'000);
    EXPECT_EQ(bench.link(0, 1)->state, MK_LINK_REJECTED);
    bench.boot(1);
    bench.run(20'000);
    EXPECT_TRUE(bench.keyed(0, 1));
}

TEST(Table, SendingToARejectedPeerAsksForItsTrueIdentity) {
    Bench bench;
    bench.config.on_demand = true;
    bench.add(2);
    bench.run(5'000);
    Sent forged =
        *std::find_if(bench.log.begin(), bench.log.end(), [](auto s) { return s.from == 1; });
    mk_identity claimed = bench.nodes[1].credential.identity;
    while (mk_host_suite_find("ss271", false)
               ->accepts_var(bench.nodes[1].credential.network, &claimed)) {
        forged.bytes[4] = ++claimed.tweak;
    }
    bench.deliver(forged, 0);
    for (int attempt = 0; attempt < 3; attempt++) {
        bench.send(0, 1, "reading");
        bench.run(20'000);
    }
    EXPECT_EQ(bench.nodes[1].received, Texts{"reading"});
}

// Twenty strangers knock, one a second, and none ever proves a key.
uint32_t derivations_under_flood(Bench &bench) {
    uint32_t before = bench.nodes[0].stack.stats.derivations;
    for (int stranger = 100; stranger < 120; stranger++) {
        mk_frame hello{};
        std::copy_n(address_of(stranger).begin(), MK_ADDRESS_BYTES, hello.sender.address);
        EXPECT_EQ(mk_choose_tweak_var(mk_host_suite_find("ss271", false),
                                      bench.nodes[0].credential.network, &hello.sender),
                  MK_OK);
        Sent sent{stranger, -1, Bytes(MK_MAX_FRAME_BYTES)};
        sent.bytes.resize(mk_frame_write(sent.bytes.data(), &hello, nullptr));
        bench.deliver(sent, 0);
        bench.run(1'000);
    }
    bench.run(50'000);
    return bench.nodes[0].stack.stats.derivations - before;
}

TEST(RateLimit, HoldsBackStrangersButNotPeersThatProveTheirKeys) {
    for (uint32_t interval_ms : {0, 60'000}) {
        Bench bench;
        bench.config.unproved_interval_ms = interval_ms;
        bench.config.unproved_burst = 3;
        bench.add(7, 32);
        bench.run(40'000);
        EXPECT_EQ(bench.nodes[0].stack.stats.derivations, 6U);
        EXPECT_EQ(derivations_under_flood(bench), interval_ms == 0 ? 20U : 3U + 1U);
    }
}

} // namespace
