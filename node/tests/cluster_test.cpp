// Rounds, the sink rule, and deletion.
#include "bench.hpp"

namespace {

constexpr uint32_t ROUND_MS = 100'000;

// Node 0 is the base station, and every other node with a sink secret is always a head.
class Clusters : public testing::Test {
  public:
    Bench bench{mk_scheme_source_sink};

    void SetUp() override {
        bench.config.on_demand = true;
        bench.config.delete_sink_below_level = 2000;
        bench.config.wipe_below_level = 200;
        bench.add(1);
        bench.config.clusters = {3, ROUND_MS, MK_WHOLE_ROUND, bench.nodes[0].credential.identity,
                                 nullptr};
        bench.boot(0);
    }

    void begin() {
        bench.run(5'000);
        for (size_t i = 0; i < bench.nodes.size(); i++) {
            mk_node_sense(&bench.nodes[i].stack, uint16_t(10 * i));
            mk_node_begin_rounds(&bench.nodes[i].stack, bench.now_ms, bench.now_ms);
        }
    }

    long news(int node, mk_news kind) const {
        return std::count(bench.nodes[node].news.begin(), bench.nodes[node].news.end(), kind);
    }
};

TEST_F(Clusters, ReadingsReachTheStationThroughARelayThatHasNoKey) {
    bench.add(1);
    bench.add(3, 8, MK_ROLE_SOURCE);
    // A line: the station, the relay 4, and then the head 1 with its members.
    bench.drop = [](const Sent &sent, int receiver) {
        return (sent.from == 0 && receiver != 4) || (receiver == 0 && sent.from != 4) ||
               (receiver == 4 && sent.is(MK_FRAME_ADVERT));
    };
    begin();
    bench.run(ROUND_MS);
    EXPECT_EQ(news(0, MK_NEWS_AGGREGATE), 1);
    EXPECT_EQ(bench.nodes[4].stack.stats.derivations, 0U);
    EXPECT_EQ(bench.nodes[4].stack.cluster.stats.orphaned, 1U);

    Sent last = *std::find_if(bench.log.rbegin(), bench.log.rend(),
                              [](const Sent &sent) { return sent.is(MK_FRAME_AGGREGATE); });
    mk_frame frame = last.parsed();
    const mk_node_config &station = bench.nodes[0].stack.config;
    std::array<uint8_t, MK_KEY_BYTES> key{};
    mk_aggregate aggregate;
    ASSERT_EQ(mk_station_key(key.data(), &station, &frame.sender, nullptr), MK_OK);
    ASSERT_TRUE(mk_station_open(&aggregate, &frame, &station.credential.identity, key.data()));
    EXPECT_EQ(std::tuple(aggregate.count, aggregate.sum, aggregate.least, aggregate.most),
              std::tuple(3, 10U + 20U + 30U, 10, 30));
    last.bytes.back() ^= 1U;
    EXPECT_FALSE(mk_station_open(&aggregate, &frame, &station.credential.identity, key.data()));
}

TEST_F(Clusters, ALoudHeadWithoutItsSinkSecretGetsNothingEvenOverAKeyedLink) {
    bench.add(3); // an honest head, a liar, and a member that can be a sink itself
    mk_node &liar = bench.nodes[2].stack;
    mk_node &member = bench.nodes[3].stack;
    bench.run(5'000);
    bench.send(2, 3, "the liar is this link's source");
    bench.run(10'000);
    ASSERT_TRUE(bench.keyed(2, 3));
    liar.config.credential.sink_secret = bench.nodes[0].sink.data();
    bench.nodes[2].rssi_dbm = -20;
    member.config.clusters.head_period = 10000 * MK_WHOLE_ROUND;
    begin();
    bench.run(ROUND_MS);
    EXPECT_EQ(liar.cluster.stats.rounds_led, 1U);
    EXPECT_EQ(news(2, MK_NEWS_READING), 0);
    EXPECT_EQ(news(1, MK_NEWS_READING), 1);

    liar.config.credential.sink_secret = bench.nodes[2].sink.data();
    bench.boot(2);
    mk_node_begin_rounds(&liar, member.cluster.round_start_ms - member.cluster.round * ROUND_MS,
                         bench.now_ms);
    bench.run(3 * ROUND_MS);
    EXPECT_GE(news(2, MK_NEWS_READING), 1);
}

TEST_F(Clusters, ALowBatteryDeletesTheSinkSecretAndThenEverything) {
    bench.add(1);
    bench.add(1, 8, MK_ROLE_SOURCE);
    mk_node &head = bench.nodes[1].stack;
    begin();
    bench.run(ROUND_MS - 1'000);
    ASSERT_TRUE(bench.keyed(1, 2));
    mk_node_battery(&head, 2000);
    EXPECT_EQ(head.config.credential.roles, MK_ROLE_BOTH);

    mk_node_battery(&head, 1999);
    bench.run(ROUND_MS);
    EXPECT_EQ(bench.link(1, 2), nullptr);
    EXPECT_EQ(head.cluster.stats.rounds_led, 1U);
    EXPECT_EQ(bench.nodes[2].stack.cluster.stats.orphaned, 1U);

    mk_node_battery(&head, 199);
    size_t before = bench.log.size();
    bench.run(ROUND_MS);
    EXPECT_EQ(bench.nodes[1].erased, (std::vector<mk_role>{MK_ROLE_SINK, MK_ROLE_BOTH}));
    EXPECT_TRUE(std::none_of(bench.log.begin() + long(before), bench.log.end(),
                             [](const Sent &sent) { return sent.from == 1; }));
}

TEST_F(Clusters, APoorlyPlacedNodeDeletesItsSinkSecretButTheStationNeverDoes) {
    bench.config.delete_sink_below_degree = 3;
    bench.boot(0);
    bench.add(2);
    bench.run(5'000);
    EXPECT_TRUE(bench.nodes[0].erased.empty());
    EXPECT_EQ(bench.nodes[1].erased, std::vector<mk_role>{MK_ROLE_SINK});
}

} // namespace
