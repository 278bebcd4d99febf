"""What the attacker gets, in whole runs."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from motekey_crypto import InputError

ROUNDS = {
    "network_degree": 26,
    "keying_when": "on-demand",
    "clusters_head_fraction": 0.1,
    "clusters_rounds": 6,
}


def captured(result):
    return result.nodes[result.nodes["captured_at_s"].notna()]


@pytest.mark.parametrize(
    ("scheme", "share"),
    [
        ("sok", 0),
        ("source-sink", 0),
        ("dupont-enge", 0),
        ("pairwise", 0),
        ("blom", 0),
        ("global", 1),
    ],
)
def test_fifty_captures(run, scheme, share):
    result = run(keying_scheme=scheme, attack_capture=50)
    assert result.summary["attack"]["captured"] == 50
    assert result.summary["attack"]["other_links"] > 150
    assert result.summary["attack"]["other_links_exposed_share"] == share
    links, victims = result.links, captured(result)["address"]
    assert links["exposed"][links["a"].isin(victims) | links["b"].isin(victims)].all()


def test_eg_exposes_its_share_of_direct_links_and_more_of_its_path_keys(run):
    summary = run(
        network_nodes=3000, keying_scheme="eg", keying_path_keys=True, attack_capture=50
    ).summary
    attack, direct = summary["attack"], 1 - (1 - 200 / 100_000) ** 50
    error = np.sqrt(direct * (1 - direct) / attack["other_links"])
    assert attack["other_links_exposed_share"] == pytest.approx(direct, abs=3 * error)
    # Either hop may be exposed, or the helper captured.
    by_path = 1 - (1 - direct) ** 2 * (1 - 50 / 3000)
    assert attack["path_links_exposed_share"] == pytest.approx(by_path, abs=0.03)
    assert summary["keying"]["connectivity"] > 0.6
    assert summary["keying"]["key_mismatches"] == 0


def test_a_wiped_node_gives_nothing_away_even_under_a_global_key(run):
    def exposed(wipe_below):
        settings = {"battery_capacity_j": 2, "battery_wipe_below": wipe_below, "attack_at_s": 100}
        return run(keying_scheme="global", attack_capture=5, **settings).links["exposed"].mean()

    assert (exposed(0.02), exposed(0)) == (0, 1)


def test_random_pairwise_keys_link_their_share(run):
    keying = run(network_nodes=400, keying_scheme="pairwise", keying_partners=100).summary["keying"]
    assert keying["memory_bytes"] == 1600
    assert keying["connectivity"] == pytest.approx(100 / 399, abs=0.03)
    assert keying["links_keyed"] == keying["links_keyable"]


def test_too_much_key_material_is_refused(run):
    with pytest.raises(InputError, match=r"change keying\.partners"):
        run(network_nodes=10_000, keying_scheme="pairwise")


def addresses_with(run, role, **settings):
    nodes = run(**{**settings, "clusters_rounds": 1}).nodes
    return nodes["address"][(nodes["role"] == role) & ~nodes["base_station"]][:8].tolist()


def test_only_a_captured_sink_steals(run):
    settings = {**ROUNDS, "keying_sink_fraction": 0.5}
    results = {
        role: run(
            attack_capture=addresses_with(run, role, **settings), attack_fake_sink=True, **settings
        )
        for role in ("source", "both")
    }
    tried, stole = (results[role].summary["attack"] for role in ("source", "both"))
    assert (captured(results["source"])["rounds_led"] == 6).all()
    assert (tried["fake_sinks_accepted"], tried["readings_stolen"]) == (0, 0)
    links, events = results["source"].links, results["source"].events
    liars = captured(results["source"])["address"]
    in_earshot = {*links["a"][links["b"].isin(liars)], *links["b"][links["a"].isin(liars)]}
    assert in_earshot - set(liars) - set(events["node"][events["kind"] == "joined"]) <= set(
        results["source"].nodes["address"][results["source"].nodes["base_station"]]
    ), "every member should still find an honest head in some round"
    assert stole["fake_sinks_accepted"] == 8
    assert stole["readings_stolen"] > 100


@pytest.mark.parametrize("when", ["boot", "on-demand"])
def test_a_node_that_had_deleted_its_sink_secret_steals_nothing(run, when):
    def attacked(threshold):
        return run(
            **{
                **ROUNDS,
                "keying_when": when,
                "clusters_rounds": 8,
                "clusters_round_s": 120,
                "keying_max_neighbours": 128,
            },
            battery_capacity_j=200,
            battery_spread=0.5,
            battery_delete_sink_key_below=threshold,
            attack_capture=8,
            attack_strategy="low-battery",
            attack_at_s=700,
            attack_fake_sink=True,
            run_crypto="modelled",
        )

    deleted, kept = attacked(0.45), attacked(0)
    assert (captured(deleted)["sink_deleted_at_s"] < 700).all()
    assert deleted.summary["attack"]["fake_sinks_accepted"] == 0
    assert deleted.summary["attack"]["readings_stolen"] == 0
    assert kept.summary["attack"]["readings_stolen"] > 50


def test_a_capture_gives_away_the_nodes_own_past_readings_and_no_others(run):
    result = run(attack_capture=6, attack_at_s=5000, **ROUNDS)
    joins, victims = result.events[result.events["kind"] == "joined"], captured(result)["address"]
    own = (joins["node"].isin(victims) | joins["peer"].isin(victims)).sum()
    led = captured(result)["rounds_led"].sum()
    assert result.summary["attack"]["aggregates_recovered"] == led > 0
    assert result.summary["attack"]["readings_recovered"] == own + led
    assert result.summary["attack"]["readings_stolen"] == 0


@pytest.mark.parametrize("scheme", ["source-sink", "eg"])
def test_a_captured_base_station_gives_away_every_aggregate(run, scheme):
    station = {"clusters_base_station": 5, "attack_capture": [5], "attack_at_s": 5000}
    summary = run(keying_scheme=scheme, **station, **ROUNDS).summary
    assert summary["attack"]["aggregates_recovered"] == round(
        6 * summary["clusters"]["heads_per_round"]
    )


def test_the_attackers_own_readings_and_retries_count_for_nothing(run):
    attack = {"attack_capture": 20, "attack_clones": 10, "attack_fake_sink": True}
    result = run(clusters_delete_sink_key_below_degree=100, **attack, **ROUNDS)
    clusters = result.summary["clusters"]
    assert clusters["readings_taken"] == clusters["orphans"] == 99 * 6
    assert clusters["readings_delivered"] == clusters["heads_per_round"] == 0
    first_round = result.events["time_s"][result.events["kind"] == "round"].min()
    assert result.summary["duration_s"] == first_round + 6 * 300


def test_a_wiped_node_is_refilled_from_other_captures(run):
    result = run(
        keying_scheme="global",
        battery_spread=0.9,
        attack_capture=60,
        attack_at_s=200,
        attack_fake_sink=True,
        **ROUNDS,
    )
    wiped = captured(result)["address"][captured(result)["died_at_s"].notna()]
    assert result.events["peer"][result.events["kind"] == "stolen"].isin(wiped).any()


def test_revived_nodes_behave_alike_under_real_and_modelled_crypto(run):
    attack = {"attack_capture": 20, "attack_fake_sink": True}
    real, modelled = (
        run(network_nodes=40, battery_capacity_j=1, run_crypto=crypto, **attack).summary
        for crypto in ("real", "modelled")
    )
    assert (real["keying"], real["frames"]) == (modelled["keying"], modelled["frames"])


def test_captures_that_fall_short_are_reported(run):
    assert (
        "only 12 of 50" in run(network_late_fraction=0.9, attack_capture=50).summary["warnings"][0]
    )


def test_a_dead_node_can_be_revived_unless_it_was_wiped(run):
    def stolen(**battery):
        attack = {"attack_capture": 5, "attack_strategy": "low-battery", "attack_at_s": 200}
        result = run(attack_fake_sink=True, **attack, **battery, **ROUNDS)
        assert captured(result)["died_at_s"].notna().all()
        return result.summary["attack"]["readings_stolen"]

    assert stolen(battery_sudden_fraction=0.1, battery_sudden_within_s=100) > 50
    assert stolen(battery_spread=0.9) == 0


def test_strategies_pick_whom_they_say(run):
    def victims(strategy, **settings):
        return captured(
            run(attack_capture=10, attack_strategy=strategy, run_crypto="modelled", **settings)
        )

    def spread(strategy):
        return pdist(victims(strategy)[["x_m", "y_m"]]).mean()

    assert spread("region") < spread("random") / 2
    assert (victims("heads", keying_sink_fraction=0.2)["role"] == "both").all()
    in_round_one = victims("heads", **{**ROUNDS, "clusters_rounds": 1})
    assert in_round_one["rounds_led"].sum() == 10

    def exposed(strategy):
        settings = {"keying_scheme": "eg", "attack_capture": 20, "attack_strategy": strategy}
        return run(network_nodes=400, **settings).summary["attack"]["other_links_exposed"]

    assert exposed("greedy") > 1.5 * exposed("random")


def test_captures_can_be_listed_and_paced(run):
    result = run(
        attack_capture=[9, "0x3", "00-00-00-00-00-00-00-05"], attack_at_s=10, attack_interval_s=200
    )
    assert captured(result)["captured_at_s"].to_dict() == {8: 10, 2: 210, 4: 410}
    with pytest.raises(InputError, match="there is no node"):
        run(attack_capture=[999])
    with pytest.raises(InputError, match="only 120 nodes"):
        run(attack_capture=121)


@pytest.mark.parametrize(
    ("scheme", "fooled"), [("sok", False), ("source-sink", False), ("global", True)]
)
def test_clones_work_everywhere_and_impersonation_only_with_a_shared_secret(run, scheme, fooled):
    result = run(keying_scheme=scheme, attack_capture=3, attack_clones=4, attack_impersonators=4)
    assert result.summary["attack"]["clone_links"] > 10
    assert (result.summary["attack"]["impersonations_accepted"] > 0) == fooled
    assert not result.summary["timed_out"]


def test_no_replay_is_accepted(run):
    attack = run(attack_capture=0, attack_replayers=5, attack_inject_for_s=600, **ROUNDS).summary[
        "attack"
    ]
    assert attack["replays_sent"] > 2000
    assert attack["replays_accepted"] == 0


def test_the_rate_limit_trades_keying_time_for_wasted_pairings(run):
    def flooded(per_min):
        limit = {"keying_unproved_per_min": per_min, "keying_unproved_burst": 2}
        flood = {"attack_capture": 0, "attack_flooders": 2, "attack_inject_for_s": 600}
        return run(keying_scheme="sok", run_crypto="modelled", **limit, **flood).summary

    free, limited = flooded(0), flooded(1)
    assert 0 < limited["attack"]["pairings_wasted"] < free["attack"]["pairings_wasted"] / 2
    assert limited["keying"]["time_to_90pct_s"] > free["keying"]["time_to_90pct_s"]
    assert limited["keying"]["connectivity"] == 1


def test_threads_and_modelled_crypto_change_nothing_under_attack(run):
    def files(**how):
        result = run(
            keying_sink_fraction=0.5,
            battery_spread=0.8,
            battery_sudden_fraction=0.1,
            attack_capture=10,
            attack_at_s=200,
            attack_interval_s=20,
            attack_fake_sink=True,
            attack_clones=2,
            attack_impersonators=2,
            attack_replayers=2,
            attack_flooders=1,
            attack_inject_for_s=30,
            **ROUNDS,
            **how,
        )
        del result.summary["wall_s"], result.summary["scenario"]["run"]["crypto"]
        return result.files()

    assert files(threads=1) == files(threads=4) == files(run_crypto="modelled")
