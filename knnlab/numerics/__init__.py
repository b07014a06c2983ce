"""The primitives that the estimators call. Speed and rounding live here, and can be skipped."""
