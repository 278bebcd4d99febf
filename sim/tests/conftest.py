import pytest

from motekey_sim import load_scenario, simulate


@pytest.fixture
def run():
    """Simulates with keys written as keyword arguments: network_nodes is network.nodes."""

    def simulate_with(seed=1, threads=None, **keys):
        overrides = {key.replace("_", ".", 1): value for key, value in keys.items()}
        if "network.positions" not in overrides:
            overrides.setdefault("network.nodes", 120)
        return simulate(load_scenario(None, overrides), seed=seed, threads=threads)

    return simulate_with
