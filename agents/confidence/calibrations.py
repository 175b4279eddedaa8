"""Which fit applies: the organisation's own, then the installation's, then the one that ships."""

from functools import cache
from importlib.resources import files
from typing import Literal
from uuid import UUID

from django.conf import settings
from django.db.models import F, Q
from pydantic import TypeAdapter

from agents.confidence.fitting import Cascade
from agents.models import Calibration

Basis = Literal["sourced", "general"]  # whether the library had something on the question
Cascades = dict[Basis, Cascade]

CONFIDENT = 0.85  # the threshold where nothing has been fitted
FITS = TypeAdapter(dict[str, Cascades])  # by the models that they were fitted for


def lineup() -> str:
    """A fit holds only for the models that gave its signals."""
    models = settings.MODELS
    reader = ["reader"] if models.has_reader else []
    return " + ".join([*models.sources.values(), models.encoder_name, *reader])


def cascade_for(organisation: UUID, basis: Basis) -> Cascade | None:
    either = Q(organisation=organisation) | Q(organisation=None)
    fitted = Calibration.objects.filter(either, lineup=lineup(), basis=basis)
    if own := fitted.order_by(F("organisation").asc(nulls_last=True)).first():
        return Cascade.model_validate(own.cascade)
    return _shipped().get(lineup(), {}).get(basis)


def save(organisation: UUID | None, cascades: Cascades) -> None:
    for basis, cascade in cascades.items():
        Calibration.objects.update_or_create(
            organisation_id=organisation,  # type: ignore[misc]  # the stubs forget that it may be null
            lineup=lineup(),
            basis=basis,
            defaults={"cascade": cascade.model_dump()},
        )


@cache
def _shipped() -> dict[str, Cascades]:
    return FITS.validate_json((files("agents.confidence") / "fits.json").read_bytes())
