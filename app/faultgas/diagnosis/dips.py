"""A laboratory sample that lost its gas, or was another unit's, must not become the baseline.

Otherwise old gas would look new as soon as the next good sample came.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from faultgas.diagnosis.causes import RELATIVE_ERROR
from faultgas.diagnosis.periods import QUARTER
from faultgas.diagnosis.ranks import ALARMS
from faultgas.diagnosis.state import Series
from faultgas.domain.gases import C2H2, H2, KEY_GASES
from faultgas.standards.profiles import Profile

_ERROR = RELATIVE_ERROR["lab"]


def check_dips(lab: Series, values: Sequence[float], at: float, profile: Profile) -> None:
    """Before a sample's step: set aside the last one's dips if it undoes them; note its own."""
    if lab.before_dip:
        _undo_dips(lab, values, at)
    for gas in range(len(KEY_GASES)):
        track = lab.tracks[gas]
        dips = (1 + _ERROR) * values[gas] < track.value and track.value > profile.typical[gas]
        # Gas in alarm that goes and comes back is treated as new.
        if dips and track.lows and not (track.finding and track.finding.priority in ALARMS):
            lows, times = track.lows.copy(), track.low_times.copy()
            lab.before_dip[gas] = replace(track, lows=lows, low_times=times)


def _undo_dips(lab: Series, values: Sequence[float], at: float) -> None:
    """Gas that is back within three months never left. Later, an unrecorded treatment and a new
    fault could explain it, unless several gases are back just as they were."""
    measured = {gas: old for gas, old in lab.before_dip.items() if values[gas] == values[gas]}
    # Hydrogen alone is enough, since a sample easily loses it.
    as_they_were = (len(measured) > 1 or H2 in measured) and all(
        abs(values[gas] - old.value) <= _ERROR / 2 * old.value for gas, old in measured.items()
    )
    # An old arc's gas that was ebbing anyway did not dip, and its return is another arc.
    if (old := measured.get(C2H2)) and old.highest > (1 + _ERROR) * old.value:
        as_they_were = False
    for gas, old in measured.items():
        soon = at - lab.tracks[gas].measured_at <= QUARTER
        if as_they_were or (soon and (1 + _ERROR) * values[gas] >= old.value):
            lab.tracks[gas] = old
        del lab.before_dip[gas]
