"""A Kalman filter for a point that moves at a nearly constant speed."""

import numpy as np

_ACCELERATION = 3.0  # In body sizes a second, a second
_FIRST_SPEED = 1.0


class Kalman:
    """Both axes have the same noise, so they share one 2x2 covariance of position and speed."""

    def __init__(self, position_px: np.ndarray, size_px: float) -> None:
        self._state = np.array([position_px, (0, 0)], float)
        self._covariance = np.diag([1.0, (_FIRST_SPEED * size_px) ** 2])

    @property
    def position_px(self) -> np.ndarray:
        return self._state[0]

    def predict(self, interval_s: float, size_px: float) -> np.ndarray:
        motion = np.array([[1, interval_s], [0, 1]])
        push = _ACCELERATION * size_px * np.array([interval_s**2 / 2, interval_s])
        self._state = motion @ self._state
        self._covariance = motion @ self._covariance @ motion.T + np.outer(push, push)
        return self.position_px

    def correct(self, measured_px: np.ndarray, error_px: float) -> np.ndarray:
        gain = self._covariance[0] / (self._covariance[0, 0] + error_px**2)
        self._state = self._state + np.outer(gain, measured_px - self._state[0])
        self._covariance = self._covariance - np.outer(gain, self._covariance[0])
        return self.position_px
