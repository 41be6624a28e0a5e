"""Every training setting, and the two presets. `docs/model-card.md` says how they were chosen."""

import math
from dataclasses import dataclass, replace
from typing import Self

from pydantic import JsonValue, TypeAdapter

from faultgas.domain.errors import InvalidInputError
from faultgas.model.branches import Imaging

#: MobileNet-V2's layers after the stem: 17 inverted residual blocks and the last convolution.
WHOLE_DEPTH = 18


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    weight_decay: float = 0.0
    max_gradient: float = 1.0
    #: A small file gets at least this many updates.
    min_steps: int = 0

    def __post_init__(self) -> None:
        if self.epochs < 1 or self.batch < 2:
            raise InvalidInputError("A network needs at least one epoch, and two cases in a batch.")

    def steps(self, cases: int) -> int:
        return max(self.min_steps, self.epochs * math.ceil(cases / self.batch))


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    #: Validate by leaving out each source as well as each fold.
    by_source: bool = True

    adasyn: bool = False
    #: The share of labels that the loss takes to be wrong.
    label_noise: float = 0.2
    #: Share a D1|D2 label between its classes by Duval's triangle.
    triangle_splits_discharges: bool = True
    #: What the trees make of a fault whose label both Duval's triangle and his pentagon reject.
    disputed_weight: float = 0.3
    #: How far each label moves towards the class that its source's custom suggests is behind it.
    custom_removed: float = 0.6

    #: Extremely randomised trees, a branch of their own and the networks' teacher. 0 for none.
    trees: int = 60
    leaf_cases: int = 4
    #: The share of each batch that is made-up cases, labelled by the trees.
    distilled: float = 0.7
    #: The log-normal sigma by which their gases differ from a real case's.
    distilled_noise: float = 0.4

    lstm_units: int = 32
    lstm: Schedule = Schedule(epochs=100, batch=128, rate=0.01, weight_decay=0.1, min_steps=1500)

    imaging: Imaging = Imaging(size=10, style="height")
    cnn_depth: int = 3
    #: Layers that keep their ImageNet weights, counting the stem.
    cnn_frozen: int = 1
    cnn: Schedule = Schedule(epochs=50, batch=128, rate=0.01, weight_decay=0.1, min_steps=600)

    #: Take this many ratios from the rough set's ranking, or as many as it keeps if None.
    dbn_ratios: int | None = None
    dbn_total_gas: bool = True
    dbn_hidden: tuple[int, ...] = (48,)
    rbm_epochs: int = 20
    dbn: Schedule = Schedule(epochs=150, batch=128, rate=0.02, weight_decay=0.01, min_steps=2000)

    def __post_init__(self) -> None:
        if not 1 <= self.cnn_frozen <= self.cnn_depth <= WHOLE_DEPTH:
            raise InvalidInputError(f"The depth runs from the frozen layers up to {WHOLE_DEPTH}.")
        if not 10 <= self.imaging.size <= 512:
            raise InvalidInputError("The image size must be from 10 to 512 pixels.")

    def settings(self) -> dict[str, JsonValue]:
        """As the manifest holds them."""
        return dict(TypeAdapter(Recipe).dump_python(self, mode="json"))

    def with_epochs(self, epochs: int) -> Self:
        lstm, cnn, dbn = (
            replace(schedule, epochs=epochs, min_steps=0)
            for schedule in (self.lstm, self.cnn, self.dbn)
        )
        return replace(self, lstm=lstm, cnn=cnn, dbn=dbn, rbm_epochs=min(epochs, self.rbm_epochs))


PRESETS = {
    "default": Recipe(),
    # Tables 4 and 5 of the deep parallel diagnosis paper, and section 3.3 of the rough-set paper.
    "paper": Recipe(
        by_source=False,
        adasyn=True,
        label_noise=0,
        trees=0,
        distilled=0,
        lstm_units=150,
        lstm=Schedule(epochs=500, batch=100, rate=0.001, max_gradient=0.01),
        imaging=Imaging(size=224, style="height"),
        cnn_depth=WHOLE_DEPTH,
        cnn_frozen=2,
        cnn=Schedule(epochs=60, batch=30, rate=3e-4),
        dbn_ratios=8,
        dbn_total_gas=False,
        dbn_hidden=(15,),
        dbn=Schedule(epochs=700, batch=100, rate=0.01),
    ),
}
