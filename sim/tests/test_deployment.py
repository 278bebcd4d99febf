import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import norm

from motekey_crypto import InputError
from motekey_sim import load_scenario
from motekey_sim.deployment import deploy
from motekey_sim.layouts import share_within


def deployed(seed=1, **overrides):
    keys = {key.replace("_", ".", 1): value for key, value in overrides.items()}
    return deploy(load_scenario(None, keys), seed)


def mean_degree(deployment):
    return 2 * deployment.pairs.is_link.sum() / len(deployment.roles)


@pytest.mark.parametrize("ratio", [0.08, 0.6, 1.0, 1.2, math.sqrt(2)])
def test_the_closed_form_matches_sampling(ratio):
    gaps = np.diff(np.random.default_rng(0).random((2, 400_000, 2)), axis=0)[0]
    assert share_within(ratio) == pytest.approx((np.hypot(*gaps.T) <= ratio).mean(), abs=0.002)


@pytest.mark.parametrize(("layout", "within"), [("uniform", 0.02), ("clustered", 0.01)])
def test_the_field_is_sized_for_the_degree(layout, within):
    degrees = [mean_degree(deployed(seed, network_layout=layout)) for seed in range(8)]
    assert np.mean(degrees) == pytest.approx(12, rel=within)


@pytest.mark.parametrize("layout", ["uniform", "grid", "clustered"])
def test_nodes_stay_inside_a_given_area(layout):
    metres = deployed(network_layout=layout, network_area_m=[800, 100]).positions.metres
    assert metres.min() >= 0
    assert 600 < metres[:, 0].max() <= 800
    assert 80 < metres[:, 1].max() <= 100


@pytest.mark.parametrize("layout", ["uniform", "grid", "clustered"])
@pytest.mark.parametrize("nodes", [2, 3, 13])
def test_a_degree_out_of_reach_links_every_pair(layout, nodes):
    assert mean_degree(deployed(network_layout=layout, network_nodes=nodes)) == nodes - 1


@pytest.mark.parametrize("degree", [4, 8, 12, 20])
def test_a_grid_gives_inner_nodes_exactly_the_degree(degree):
    degrees = np.bincount(deployed(network_layout="grid", network_degree=degree).pairs.ends.ravel())
    assert np.median(degrees) == degrees.max() == degree


def test_clumps_spread_the_degrees():
    def spread(layout):
        return np.bincount(deployed(network_layout=layout).pairs.ends.ravel()).std()

    assert spread("clustered") > 1.5 * spread("uniform") > 2 * spread("grid")


def test_a_link_is_a_pair_within_range_in_three_dimensions(tmp_path):
    path = tmp_path / "tower.txt"
    path.write_text("1 0 0 0.1\n2 0 0 0.4\n3 0 0 0.71\n")
    assert deployed(network_positions=path, network_range_m=0.3).pairs.ends.tolist() == [[0, 1]]


def test_shadowing_links_as_many_pairs_as_the_model_expects():
    deployment = deployed(radio_model="lognormal", radio_shadowing_db=6)
    expected = norm.cdf(-30 * np.log10(pdist(deployment.positions.metres) / 30) / 6).sum()
    assert deployment.pairs.is_link.sum() == pytest.approx(expected, rel=0.02)
    assert (~deployment.pairs.is_link).any()


@pytest.mark.parametrize("size", [{"network_degree": 5000}, {"network_area_m": [10, 10]}])
def test_too_many_links_are_refused(size):
    with pytest.raises(InputError, match="the limit is 20,000,000"):
        deployed(network_nodes=100_000, **size)
