"""Whole runs: what gets keyed, what it costs, and that it repeats."""

import numpy as np
import pytest

from motekey_calibrate import shipped_profile

SCHEMES = ["sok", "source-sink", "dupont-enge"]
HARSH = {"radio_model": "lognormal", "radio_loss": 0.1, "radio_duty_cycle": 0.3}


def comparable(result):
    result.summary.pop("wall_s")
    result.summary["scenario"]["run"].pop("crypto")
    return result.files()


@pytest.mark.parametrize("confirm", ["explicit", "implicit"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_link_is_keyed_with_one_derivation_at_each_end(run, scheme, confirm):
    summary = run(keying_scheme=scheme, keying_confirm=confirm).summary
    keying, links = summary["keying"], summary["network"]["links"]
    assert keying["links_keyed"] == keying["links_keyable"] == links
    assert keying["key_mismatches"] == 0
    assert keying["pairings"] == 2 * links * (2 if scheme == "dupont-enge" else 1)
    assert summary["warnings"] == []


@pytest.mark.parametrize("extra", [{}, HARSH], ids=["disk", "harsh"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_threads_and_modelled_crypto_change_nothing(run, scheme, extra):
    expected = comparable(run(keying_scheme=scheme, threads=1, **extra))
    assert comparable(run(keying_scheme=scheme, threads=5, **extra)) == expected
    assert comparable(run(keying_scheme=scheme, run_crypto="modelled", **extra)) == expected


def test_a_seed_fixes_the_network_for_every_scheme(run):
    first, other_scheme, other_seed = run(), run(keying_scheme="sok"), run(seed=2)
    assert first.summary["network"] == other_scheme.summary["network"]
    assert first.summary["network"] != other_seed.summary["network"]


@pytest.mark.parametrize(
    ("mote", "clock", "scheme", "seconds", "millijoules"),
    [
        ("mica2", None, "sok", 2.66, 62.73),
        ("mica2", None, "source-sink", 7.43, 175.65),
        ("tmote-sky", None, "sok", 1.71, 17.70),
        ("tmote-sky", None, "source-sink", 4.61, 50.89),
        ("imote2", None, "sok", 0.46, 12.12),
        ("imote2", None, "source-sink", 0.62, 16.34),
        # The paper multiplies rounded times at 104 MHz; these follow from its cycles.
        ("imote2", 104, "sok", 0.05771, 3.619),
    ],
)
def test_published_costs_reproduce_table_7(run, mote, clock, scheme, seconds, millijoules):
    summary = run(
        network_nodes=2,
        network_mote=mote,
        network_clock_mhz=clock,
        network_costs="published",
        keying_scheme=scheme,
    ).summary
    assert summary["keying"]["pairings"] == 2
    assert summary["keying"]["cpu_s"] == pytest.approx(seconds, rel=0.01)
    assert summary["energy_mj"]["cpu"] == pytest.approx(millijoules, rel=0.01)


def test_each_end_is_charged_its_own_measured_cycles(run):
    cycles = shipped_profile("micaz", "mnt160", "measured").cycles
    result = run(network_nodes=2)
    frames = result.summary["frames"]["acks"]  # each is sealed by one end, and opened by the other
    per_frame = cycles["aes_block"] + cycles["ccm_empty"]
    for seconds, key in zip(result.nodes["cpu_s"], ("key_source", "key_sink"), strict=True):
        for_frames = (seconds * 7.3728e6 - cycles["drbg"] - cycles[key]) / per_frame
        assert for_frames == pytest.approx(frames, abs=0.001)


@pytest.mark.parametrize("extra", [{}, HARSH, {"run_max_time_s": 7.5}, {"run_min_time_s": 900}])
def test_the_ledgers_add_up(run, extra):
    result = run(keying_scheme="sok", **extra)
    summary, nodes = result.summary, result.nodes
    energy, frames, duration = summary["energy_mj"], summary["frames"], summary["duration_s"]
    assert energy.pop("total") == pytest.approx(sum(energy.values()))
    assert nodes["total_mj"].mean() == pytest.approx(sum(energy.values()))

    duty = extra.get("radio_duty_cycle", 1)
    awake = duration // 1 * duty + min(duration % 1, duty)
    radio_s = nodes["radio_tx_mj"] / 52.2 + (nodes["radio_rx_mj"] + nodes["radio_listen_mj"]) / 56.4
    assert np.allclose(radio_s, awake)
    asleep_mj = 0.024 * (duration - nodes["cpu_s"]) + 0.003 * (duration - awake)
    assert np.allclose(nodes["sleep_mj"], asleep_mj, atol=1e-5)
    if not summary["timed_out"]:
        airtime_s = 32e-6 * (frames["bytes"] + 11 * frames["acks"])
        assert nodes["radio_tx_mj"].sum() == pytest.approx(52.2 * airtime_s)

    at_receivers = ("collision", "half_duplex", "noise", "duplicate", "queue_full")
    assert frames["addressed"] == frames["delivered"] + sum(
        frames["dropped"][r] for r in at_receivers
    )
    assert frames["dropped"]["collision"] > 0


def test_retries_make_up_for_a_lossy_radio(run):
    def share(retries):
        keying = run(radio_loss=0.5, keying_hellos=8, keying_retries=retries).summary["keying"]
        return keying["links_keyed"] / keying["links_keyable"]

    assert share(0) < 0.97
    assert share(5) > 0.99


def test_a_short_queue_drops_frames_but_not_links(run):
    summary = run(radio_queue_frames=1).summary
    assert summary["frames"]["dropped"]["queue_full"] > 0
    assert summary["keying"]["links_keyed"] >= 0.99 * summary["network"]["links"]


def test_an_overflowing_table_is_reported(run):
    result = run(keying_max_neighbours=5)
    assert 0 < result.nodes["links_keyed"].max() <= 5
    assert result.summary["keying"]["tables_overflowed"] > 50
    assert "raise keying.max_neighbours" in result.summary["warnings"][0]
    assert not result.summary["timed_out"]


@pytest.mark.parametrize("confirm", ["explicit", "implicit"])
def test_on_demand_keys_only_the_links_in_use(run, confirm):
    summary = run(keying_when="on-demand", keying_confirm=confirm).summary
    assert summary["traffic"]["messages_offered"] == 120
    dropped = summary["frames"]["dropped"]
    given_up = dropped["no_ack"] + dropped["channel_busy"] + dropped["queue_full"]
    assert 0 <= 120 - summary["traffic"]["messages_received"] <= given_up < 10
    assert 60 <= summary["keying"]["links_keyed"] <= 120
    assert summary["keying"]["pairings"] == 2 * summary["keying"]["links_keyed"]


def test_implicit_confirmation_saves_frames(run):
    def frames(confirm):
        return run(keying_confirm=confirm, traffic_peers=64).summary["frames"]["sent"]

    assert frames("implicit") < 0.9 * frames("explicit")


def test_two_sources_have_no_key(run):
    result = run(keying_sink_fraction=0.25)
    role = result.nodes.set_index("address")["role"]
    has_sink = (role[result.links["a"]] == "both").to_numpy() | (
        role[result.links["b"]] == "both"
    ).to_numpy()
    assert (role == "both").sum() == 30
    assert (result.links["keyable"] == has_sink).all()
    assert (result.links["keyed"] == has_sink).all()
    assert set(result.nodes["memory_bytes"]) == {40, 120}


def test_a_network_without_links_says_so(run):
    summary = run(network_nodes=1).summary
    assert summary["keying"]["time_to_last_s"] is None
    assert "no two nodes are in range" in summary["warnings"][0]
