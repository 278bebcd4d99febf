"""`motekey validate` passes, and notices when something is broken."""

import pytest

from motekey import validation
from motekey.validation import key_schemes, networks, radio_and_energy, rows
from motekey_analysis import closed_forms


def test_every_check_passes(motekey):
    found = motekey("validate", "--json").json
    assert len(found) == 45
    assert [row["name"] for row in found if not row["ok"]] == []


@pytest.fixture
def only(monkeypatch):
    def keep(check):
        for module in (key_schemes, networks, radio_and_energy):
            monkeypatch.setattr(module, "CHECKS", [check] if check in module.CHECKS else [])

    return keep


def test_a_broken_formula_fails(motekey, monkeypatch, only):
    only(networks.topology)
    monkeypatch.setattr(
        closed_forms, "mean_degree", lambda n, side, r: (n - 1) * 3.1416 * (r / side) ** 2
    )
    outcome = motekey("validate")
    assert outcome.status == 1
    assert "FAILED" in outcome.out
    assert "1 of 1 checks failed" in outcome.err


@pytest.mark.parametrize(
    ("check", "fault", "failing"),
    [
        (key_schemes.q_composite, {"keying.scheme": "eg"}, "q-composite, q = 2: links keyed"),
        (key_schemes.steps, {"keying.lambda": 198}, "blom, 199 captured: exposed"),
    ],
)
def test_a_broken_scheme_fails(monkeypatch, only, check, fault, failing):
    """The engine runs a slightly different scheme from the one that was asked for."""
    only(check)
    monkeypatch.setattr(key_schemes, "SEEDS", 4)
    monkeypatch.setattr(key_schemes, "runs", lambda keys, seeds: rows.runs(keys | fault, seeds))
    assert failing in [row.name for row in validation.run_checks(lambda *_: None) if not row.ok]
