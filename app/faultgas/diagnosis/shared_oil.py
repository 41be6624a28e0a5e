"""An arc in a main tank whose tap changer passes acetylene into it.

The shared-oil limits allow for that acetylene, and would hide a small arc. But hydrogen escapes
from a tap changer long before it reaches the tank, so IEC 60599 tells the two apart by C2H2/H2:
over 2 it is the tap changer's. Acetylene that comes with its own hydrogen was made in the tank.
"""

from faultgas.domain.gases import H2
from faultgas.standards.profiles import Profile

TAP_CHANGER_RATIO = 2
#: The new acetylene that is urgent in any other main tank, and the level that is with no history.
ARC_RISE_PPM = 5
ARC_LEVEL_PPM = 35
#: Two laboratory samples, each good to 15 %, may differ by this much.
ERROR = 0.3


def is_arc_by_rise(
    acetylene: float, old_acetylene: float, hydrogen: float, old_hydrogen: float, profile: Profile
) -> bool:
    """Acetylene has risen, and hydrogen with it by twice its error. NaN is no evidence."""
    rise, hydrogen_rise = acetylene - old_acetylene, hydrogen - old_hydrogen
    return (
        rise >= max(ARC_RISE_PPM, ERROR / 2 * old_acetylene)
        and hydrogen_rise > 2 * max(ERROR * old_hydrogen, profile.error_ppm[H2])
        and rise <= TAP_CHANGER_RATIO * hydrogen_rise
    )


def is_arc_by_level(acetylene: float, hydrogen: float, profile: Profile) -> bool:
    """With no history: much acetylene, beside hydrogen that is high or at least its equal."""
    high = hydrogen > profile.high[H2] and acetylene <= TAP_CHANGER_RATIO * hydrogen
    equal = hydrogen > profile.typical[H2] and acetylene <= hydrogen
    return acetylene >= ARC_LEVEL_PPM and (high or equal)
