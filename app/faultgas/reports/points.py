"""An asset as a few numbers. HTTP, MQTT and Modbus all serve these, and nothing else."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, Self, get_args

from faultgas.domain.compartments import COMPARTMENTS
from faultgas.domain.diagnosis import Condition, Quality
from faultgas.domain.faults import FAULTS, PRIORITIES
from faultgas.domain.gases import ENGLISH_NAMES, FAULT_GASES, GASES, detection_limit
from faultgas.domain.values import read_time
from faultgas.fleet.views import AssetView

QUALITIES: tuple[Quality, ...] = get_args(Quality)
_RATES = [(gas, days) for gas in FAULT_GASES for days in ("1d", "7d", "30d")]

Value = int | float | None


class Point(NamedTuple):
    name: str
    type: Literal["uint16", "uint32", "float32"]
    unit: str
    meaning: str


def _coded(name: str, words: Iterable[str]) -> Point:
    return Point(name, "uint16", "", ", ".join(f"{n} {word}" for n, word in enumerate(words)))


#: Integrations depend on this order, which is that of the registers, and on the codes.
#: Add only at the end.
POINTS = (
    _coded("priority", PRIORITIES),
    _coded("fault", FAULTS),
    _coded("quality", QUALITIES),
    Point("unacknowledged_alarms", "uint16", "", "Alarms that are open."),
    _coded("overdue", ("no", "a laboratory sample is overdue")),
    _coded("compartment", COMPARTMENTS),
    Point("age_seconds", "uint32", "s", "The time since the gases were sampled."),
    Point("sampled_unix", "uint32", "s", "When they were sampled, in seconds since 1970 in UTC."),
    *(Point(gas, "float32", "ppm", ENGLISH_NAMES[gas].capitalize() + ".") for gas in GASES),
    *(
        Point(f"{gas}_rate_{days}", "float32", "ppm/day", f"A monitor's rate over {days}.")
        for gas, days in _RATES
    ),
)
COLUMNS = ("asset", *(point.name for point in POINTS))


class AssetPoints(NamedTuple):
    """None is unknown. The age is left out, so that two are equal until something changes."""

    asset: str
    priority: int | None = None
    fault: int | None = None
    quality: int | None = None
    unacknowledged_alarms: int | None = None
    overdue: int | None = None
    compartment: int | None = None
    sampled_unix: int | None = None
    gases: tuple[float | None, ...] = (None,) * len(GASES)
    rates: tuple[float | None, ...] = (None,) * len(_RATES)

    @classmethod
    def of(cls, asset: AssetView) -> Self:
        """As if it had no alarms."""
        condition, tank = asset["condition"], main_tank(asset)
        if condition is None:
            return cls(asset["id"], unacknowledged_alarms=0)
        priority, fault = condition["priority"], condition["fault"]
        points = cls(
            asset["id"],
            priority=None if priority is None else PRIORITIES.index(priority),
            fault=None if fault is None else FAULTS.index(fault),
            quality=QUALITIES.index(condition["quality"]),
            unacknowledged_alarms=0,
            overdue=int(condition["overdue"]),
            compartment=COMPARTMENTS.index(condition["compartment"]),
        )
        # All zeros come from a monitor that is down.
        if tank and tank["last_sampled_at"] and any(tank["gases"].values()):
            sampled = min(read_time(tank["as_of"]), read_time(tank["last_sampled_at"]))
            channels = {gas: channel["rates"] for gas, channel in tank["channels"].items()}
            points = points._replace(
                sampled_unix=int(sampled.timestamp()),
                gases=tuple(ppm_of(tank["gases"], gas) for gas in GASES),
                rates=tuple(
                    channels[gas][days] if gas in channels else None for gas, days in _RATES
                ),
            )
        return points.as_stale() if condition["stale"] else points

    def as_stale(self) -> Self:
        """What was wrong still stands. What was well is no longer known."""
        return self._replace(
            priority=self.priority or None,
            fault=self.fault or None,
            quality=QUALITIES.index("stale"),
            rates=(None,) * len(_RATES),
        )

    def as_unattended(self) -> Self:
        """What is left of them once the service has lost its database, or has stopped."""
        return self.as_stale()._replace(
            unacknowledged_alarms=self.unacknowledged_alarms or None, overdue=self.overdue or None
        )

    def values(self, now: float) -> tuple[Value, ...]:
        """In the order of POINTS."""
        return (
            self.priority,
            self.fault,
            self.quality,
            self.unacknowledged_alarms,
            self.overdue,
            self.compartment,
            None if self.sampled_unix is None else max(0, int(now) - self.sampled_unix),
            self.sampled_unix,
            *self.gases,
            *self.rates,
        )

    def as_json(self, now: float) -> dict[str, str | Value]:
        return dict(zip(COLUMNS, (self.asset, *self.values(now)), strict=True))


def main_tank(asset: AssetView) -> Condition | None:
    """Whose gases stand for the asset: the main tank's, or those of its only compartment.

    Taking the worst compartment's would make a trend jump from one oil to another.
    """
    conditions = asset["compartments"]
    if len(conditions) == 1:
        return conditions[0]
    tanks = [condition for condition in conditions if condition["compartment"] == "main_tank"]
    return min(tanks, key=lambda tank: tank["position"] or "", default=None)


def ppm_of(gases: Mapping[str, float | str], gas: str) -> float | None:
    """0 for a non-detect, and None for a gas that is missing or failed."""
    value = gases.get(gas)
    if isinstance(value, str):
        return None if detection_limit(value) is None else 0.0
    return value
