"""Means over seeds, with Student's 95% interval."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

CONFIDENCE = 0.95


def mean_intervals(values: "pd.Series[float]", groups: "pd.Series[Any]") -> pd.DataFrame:
    """A row for each group. Missing values are left out, and one value gives no interval."""
    grouped = values.groupby(groups)
    count, mean = grouped.count(), grouped.mean()
    quantile = stdtrit(np.maximum(count.to_numpy(float) - 1, 1), (1 + CONFIDENCE) / 2)
    margin = grouped.sem() * quantile
    return pd.DataFrame(
        {
            "mean": mean,
            "ci95_low": mean - margin,
            "ci95_high": mean + margin,
            "n": count,
            "runs": grouped.size(),
        }
    )
