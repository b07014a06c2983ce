"""Small inputs on which libraries go wrong. In the file, null stands for NaN."""

import json
from pathlib import Path

import numpy as np
import pytest

import knnlab

CASES = json.loads((Path(__file__).parent / "data/hard_cases.json").read_text())


def outcome(case):
    dtype = case.get("dtype", float)
    model = getattr(knnlab, case["estimator"])(**case["params"])
    model.fit(np.array(case["X"], dtype=dtype), case["y"])
    query = [np.array(case["query"], dtype=dtype)] if "query" in case else []
    return getattr(model, case.get("call", "predict"))(*query).tolist()


@pytest.mark.filterwarnings("ignore::knnlab.EmptyWindowWarning", "ignore::knnlab.EdgeWarning")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_hard_case(case):
    if "error" in case:
        with pytest.raises(ValueError) as refusal:
            outcome(case)
        assert all(word in str(refusal.value) for word in case["error"])
    elif isinstance(case["expected"][0], str):
        assert outcome(case) == case["expected"]
    else:
        answers = [
            pytest.approx([np.nan if v is None else v for v in answer], rel=1e-10, nan_ok=True)
            for answer in [case["expected"], *case.get("also_accept", [])]
        ]
        assert outcome(case) in answers
