"""Rounds, batteries and late nodes, in whole runs."""

import numpy as np
import pytest

from motekey_crypto import InputError

DENSE = {
    "network_degree": 26,
    "keying_when": "on-demand",
    "clusters_head_fraction": 0.1,
    "clusters_rounds": 10,
    "run_crypto": "modelled",
}


def events_of(result, kind):
    return result.events[result.events["kind"] == kind]


@pytest.mark.parametrize("scheme", ["sok", "source-sink", "dupont-enge", "global", "blom"])
def test_readings_reach_the_base_station(run, scheme):
    result = run(keying_scheme=scheme, **DENSE)
    clusters = result.summary["clusters"]
    assert clusters["readings_taken"] == 119 * 10
    assert clusters["readings_taken"] == clusters["readings_sent"] + clusters["orphans"]
    assert clusters["coverage"] > 0.85
    assert (
        0.97 * clusters["readings_sent"]
        < clusters["readings_delivered"]
        <= clusters["readings_sent"]
    )
    assert (result.nodes["rounds_led"] == ~result.nodes["base_station"]).all()


def test_heads_without_a_shared_key_still_reach_the_base_station(run):
    clusters = run(keying_scheme="eg", **DENSE).summary["clusters"]
    assert 0.3 < clusters["coverage"] < 0.8
    assert clusters["readings_delivered"] > 0.97 * clusters["readings_sent"]


def test_an_orphan_is_a_member_with_no_head_in_range(run):
    result = run(**{**DENSE, "network_degree": 12, "clusters_rounds": 1, "keying_scheme": "sok"})
    heads, links = set(events_of(result, "head")["node"]), result.links
    reached = {*links["a"][links["b"].isin(heads)], *links["b"][links["a"].isin(heads)], *heads}
    nodes = result.nodes[~result.nodes["base_station"]]
    assert (nodes["rounds_orphaned"] == ~nodes["address"].isin(reached)).all()
    assert "found no head" in result.summary["warnings"][0]


def test_members_join_the_nearest_head(run):
    result = run(**{**DENSE, "clusters_rounds": 1, "keying_scheme": "sok"})
    places = result.nodes.set_index("address")[["x_m", "y_m"]]
    heads, joins = places.loc[events_of(result, "head")["node"]], events_of(result, "joined")
    nearest = [
        np.hypot(*(heads - places.loc[node]).T.to_numpy()).argmin() for node in joins["node"]
    ]
    assert (heads.index[nearest] == joins["peer"]).mean() > 0.9


def test_only_sinks_lead_and_a_join_pays_for_its_key(run):
    result = run(keying_sink_fraction=0.2, **DENSE)
    nodes, joins = result.nodes, events_of(result, "joined")
    assert (nodes["rounds_led"][nodes["role"] == "source"] == 0).all()
    assert result.summary["clusters"]["heads_per_round"] == pytest.approx(12, abs=0.5)
    sources = nodes[nodes["role"] == "source"].set_index("address")
    heads_joined = joins.groupby("node")["peer"].nunique().reindex(sources.index, fill_value=0)
    assert (sources["pairings"] >= heads_joined).all()
    assert sources["pairings"].sum() < 1.1 * heads_joined.sum()


@pytest.mark.parametrize("fraction", [0.15, 0.4, 0.7])
def test_any_head_fraction_is_met_on_average(run, fraction):
    settings = {
        "keying_scheme": "global",
        "clusters_head_fraction": fraction,
        "clusters_rounds": 20,
    }
    assert run(**settings).summary["clusters"]["heads_per_round"] == pytest.approx(119 * fraction)


def test_traffic_survives_links_that_are_deleted_under_it(run):
    summary = run(keying_confirm="implicit", battery_capacity_j=5).summary
    assert summary["clusters"]["sink_keys_deleted"] > 50
    assert 0 < summary["traffic"]["messages_received"] <= summary["traffic"]["messages_offered"]


def test_a_battery_passes_its_thresholds_in_order(run):
    result = run(battery_capacity_j=40, **DENSE)
    clusters, nodes = result.summary["clusters"], result.nodes[~result.nodes["base_station"]]
    assert clusters["sink_keys_deleted"] == clusters["wipes"] == clusters["deaths"] == 119
    assert clusters["first_death_s"] == nodes["died_at_s"].min()
    assert np.allclose(nodes["total_mj"], 0.98 * 40_000, rtol=0.012)
    assert np.allclose(nodes["sink_deleted_at_s"] / nodes["died_at_s"], 0.8 / 0.98, atol=0.03)
    deleted_at = nodes.set_index("address")["sink_deleted_at_s"]
    heads = events_of(result, "head")
    assert (heads["time_s"].to_numpy() <= deleted_at[heads["node"]].to_numpy()).all()


def test_without_a_wipe_a_node_runs_its_battery_flat(run):
    result = run(battery_capacity_j=3, battery_wipe_below=0, run_min_time_s=100)
    assert result.summary["clusters"]["wipes"] == 0
    assert np.allclose(result.nodes["total_mj"], 3000, atol=1)


def test_sudden_deaths_wipe_nothing(run):
    result = run(battery_capacity_j=1e4, battery_sudden_fraction=0.25, **DENSE)
    assert (result.summary["clusters"]["deaths"], result.summary["clusters"]["wipes"]) == (30, 0)


def test_poorly_placed_nodes_delete_their_sink_secrets(run):
    nodes = run(clusters_delete_sink_key_below_degree=20, keying_discovery_s=10, **DENSE).nodes
    nodes = nodes[~nodes["base_station"]]
    assert (nodes["sink_deleted_at_s"].notna() == (nodes["degree"] < 20)).all()
    assert (nodes["rounds_led"][nodes["degree"] < 20] == 0).all()


def test_late_nodes_are_keyed_and_join_later_rounds(run):
    late = {"network_late_fraction": 0.25, "network_late_at_s": 500}
    result = run(**late)
    assert result.summary["keying"]["connectivity"] == 1
    assert len(events_of(result, "booted")) == 30
    assert result.summary["keying"]["time_to_90pct_s"] > 500
    assert run(**late, **DENSE).summary["clusters"]["readings_taken"] == 89 * 10 + 30 * 8


def test_the_base_station_can_be_named(run):
    nodes = run(clusters_base_station=7, clusters_rounds=1, keying_sink_fraction=0).nodes
    assert (
        nodes.index[nodes["base_station"]].tolist()
        == nodes.index[nodes["role"] == "both"].tolist()
        == [6]
    )
    with pytest.raises(InputError, match=r"clusters\.base_station: there is no node 'roof'"):
        run(clusters_base_station="roof")
