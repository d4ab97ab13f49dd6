"""How a lowering of the body ends. Sitting down, squatting and falling all begin alike."""

import math

from kinetrace.core.recognition.posture.stance import Glimpse, Stance

# The stances on the way down, and how long a body must rest in each for it to be the last.
REST_S = {Stance.CROUCHED: 0.3, Stance.BALANCED: 0.6, Stance.LOWERED: 0.8}
_LONGEST_S = 2.0  # Nobody takes longer to get down, however they fidget once there
_SHORTEST_S = 0.12  # Less is a slip of the tracker
_RISING_S = 0.4  # A squat's rise goes on after the legs count as straight
# In statures.
_SETTLED = 0.035
_REBOUND = 0.06  # More than sitting back after the lean with which people sit down


class Descent:
    """`is_at_rest`: the body has come to rest on its way down."""

    def __init__(self) -> None:
        self.is_at_rest = self._has_stood = self._has_rested = False
        self._began_at = self._low_at = self._moved_at = -math.inf
        self._lowest = (math.inf, math.inf)
        self._place = (math.inf,) * 4

    def step(self, time: float, glimpse: Glimpse) -> bool:
        """Whether the body is coming up again from a low point at which nothing held it."""
        stance, now, stature, _ = glimpse
        if stance in (Stance.SEATED, Stance.LYING) or time - self._low_at > _RISING_S:
            self._began_at, self._lowest = time, (math.inf, math.inf)
            self._has_rested = False
        self.is_at_rest = False
        self._has_stood |= stance is Stance.UPRIGHT
        if stance in REST_S:
            place = (now.x, now.y, now.z, now.top)
            if self._began_at == time or math.dist(place, self._place) > _SETTLED * stature:
                self._moved_at, self._place = time, place
            self._low_at = time
            self._lowest = min(self._lowest[0], now.y), min(self._lowest[1], now.top)
            self.is_at_rest = time - self._moved_at >= REST_S[stance]
            longest_s = _LONGEST_S if self._has_stood else REST_S[stance]
            self.is_at_rest |= time - self._began_at > longest_s and not self._has_rested
            self._has_rested |= time - self._moved_at >= REST_S[stance]
        rise = min(now.y - self._lowest[0], now.top - self._lowest[1])
        has_lasted = self._low_at - self._began_at > _SHORTEST_S
        return has_lasted and rise > _REBOUND * stature and not self.is_at_rest
