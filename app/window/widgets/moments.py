"""The chart of the Hu moments."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt

from kinetrace.app.window import theme

_TICKS = (0, 1, 5, 20)  # On a square-root scale, as most values are small and the largest is 20
_TOP = 5.0


class MomentsView(pg.PlotWidget):
    """The seven log Hu moments of each projection, as three groups of bars."""

    def __init__(self, views: Sequence[str], colors: Sequence[str]) -> None:
        super().__init__(background=theme.SURFACE, enableMenu=False)
        places = 8 * np.arange(3)[:, None] + np.arange(1, 8)
        self._groups = [
            pg.BarGraphItem(x=x, height=np.zeros(7), width=0.7, brush=color, pen=pg.mkPen(None))
            for x, color in zip(places, colors, strict=True)
        ]
        names = [
            pg.TextItem(view, color, anchor=(0, 0.2))
            for view, color in zip(views, colors, strict=True)
        ]
        for x, group, name in zip(places, self._groups, names, strict=True):
            name.setFont(theme.font(11))
            name.setPos(x[0] - 0.6, _TOP)
            self.addItem(group)
            self.addItem(name)
        self.setRange(xRange=(0, 24), yRange=(0, _TOP), padding=0)
        ticks = {
            "left": [(value**0.5, str(value)) for value in _TICKS],
            "bottom": [(x, str(x % 8)) for x in places.ravel().tolist()],
        }
        for side, marks in ticks.items():
            axis = self.getAxis(side)
            axis.setTicks([marks])
            axis.setPen(theme.BORDER)
            axis.setTextPen(theme.MUTED)
            axis.setStyle(tickFont=theme.font(10), tickLength=0, textFillLimits=[(0, 1)])
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # Files dropped here are for the window
        self.setMinimumSize(220, 100)
        self.setAccessibleName("Hu moments")
        self.show_moments(None)

    def sizeHint(self) -> QSize:
        return QSize(400, 150)

    def show_moments(self, moments: np.ndarray | None) -> None:
        for view, group in enumerate(self._groups):
            group.setOpts(height=np.zeros(7) if moments is None else np.sqrt(moments[view]))
