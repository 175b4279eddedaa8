"""A linear map from a request's embedding to its field. benchmarks/routing/fit.py fits it."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from nexus.once import once

FILE = "route_head.json"


class Head(BaseModel):
    encoder: str  # the only one whose vectors it understands
    biases: dict[str, float]  # by field
    weights: dict[str, list[float]]

    def scores(self, vector: NDArray[np.float32]) -> dict[str, float]:
        """Log-odds, by field."""
        return {
            field: bias + float(vector @ self.weights[field]) for field, bias in self.biases.items()
        }


@once
def shipped() -> Head:
    return Head.model_validate_json((files("agents.council") / FILE).read_bytes())
