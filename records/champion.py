"""`best.json`: the best controller so far, the model that it was bred for, and its evidence."""

from typing import Annotated

from pydantic import Field

from records.controller import Controller
from records.files import Count, Document, Name, Record
from records.model import Model


class Evidence(Record):
    expected_pipes_per_death: Annotated[float, Field(ge=0)] | None = None
    """In the twin, on unseen courses. None if the controller never flew there."""
    live_pipes: Count = 0
    live_deaths: Count = 0
    live_s: Annotated[float, Field(ge=0)] = 0.0


class Champion(Document):
    KIND = "champion"
    VERSION = 2

    method: Name
    generation: Count
    evidence: Evidence = Evidence()
    model: Model
    controller: Controller
