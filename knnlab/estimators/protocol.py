"""What scikit-learn's tools ask of an estimator. None of it is mathematics."""

from functools import cache
from inspect import signature
from typing import Any, Self

import numpy as np

from knnlab.arrays import Labels
from knnlab.checks import one_of


@cache
def _parameters(rule: type) -> tuple[str, ...]:
    """Reading a signature takes as long as a small fit, so it is read once."""
    return tuple(signature(rule).parameters)


class Parametrised:
    """An object whose parameters are the arguments of its `__init__`."""

    columns_: list[Any] | None
    _role: str | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        rule: type = type(self)
        return {name: getattr(self, name) for name in _parameters(rule)}

    def set_params(self, **changes: Any) -> Self:
        known = self.get_params()
        vars(self).update({one_of("A parameter", name, known): v for name, v in changes.items()})
        return self

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    @property
    def feature_names_in_(self) -> Labels:
        """The names of the training columns, if they are all text."""
        if not self.columns_ or not all(isinstance(name, str) for name in self.columns_):
            raise AttributeError("feature_names_in_ needs a fit on columns that have names.")
        return np.array(self.columns_, dtype=object)

    # Only scikit-learn calls the next two, so it is already loaded.

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        tags = utils.Tags(None, utils.TargetTags(required=self._role != "transformer"))
        if self._role == "regressor":
            tags.estimator_type, tags.regressor_tags = self._role, utils.RegressorTags()
        elif self._role == "classifier":
            tags.estimator_type, tags.classifier_tags = self._role, utils.ClassifierTags()
        elif self._role == "transformer":
            tags.transformer_tags = utils.TransformerTags()
        return tags

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        if hasattr(self, "score"):
            request.score.add_request(param="sample_weight", alias=True)
        return request
