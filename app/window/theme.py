"""The window's colours, type and style sheet.

A widget picks a look with `styled(widget, role)`. Labels: title, heading, muted, hint, warning,
error. Buttons: primary, danger, tab. Frames: card, header, banner.
"""

from importlib.resources import files

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from kinetrace.app.window.palette import distinct_color
from kinetrace.core.events import NOTHING

BACKGROUND = "#0e1218"
SURFACE = "#171d26"
RAISED = "#232b38"
BORDER = "#2e3847"
WELL = "#080b10"  # Behind pictures and plots
SCRIM = "#c0080b10"  # Behind words on a picture
TEXT = "#e9eef5"
MUTED = "#93a0b3"
FAINT = "#5d6a7d"
ACCENT = "#3dd6c3"
WARNING = "#f5b94a"
DANGER = "#ff6b6b"

GAP = 10
RADIUS = 8

_STYLE_SHEET = f"""
QFrame[role=card] {{ background: {SURFACE}; border-radius: {RADIUS}px; }}
QFrame[role=header] {{ background: {SURFACE}; border-bottom: 1px solid {BORDER}; }}
QFrame[role=banner] {{ background: #33290f; border-radius: {RADIUS}px; }}
QLabel[role=title] {{ font-size: 20px; font-weight: 600; }}
QLabel[role=brand] {{ font-size: 16px; font-weight: 600; }}
QLabel[role=heading] {{ color: {MUTED}; font-size: 12px; font-weight: 600; }}
QLabel[role=muted] {{ color: {MUTED}; }}
QLabel[role=hint] {{ color: {MUTED}; font-size: 11px; }}
QLabel[role=warning] {{ color: {WARNING}; }}
QLabel[role=error] {{ color: {DANGER}; }}
QPushButton, QToolButton {{
    background: {RAISED}; border: 1px solid {BORDER}; border-radius: 6px; padding: 5px 12px;
}}
QToolButton {{ padding: 5px 8px; }}
QToolButton[role=split] {{ padding-right: 26px; }}
QToolButton::menu-button {{ border: none; border-left: 1px solid {BORDER}; width: 20px; }}
QPushButton:hover, QToolButton:hover {{ background: {BORDER}; }}
QPushButton:focus, QToolButton:focus {{ border-color: {MUTED}; outline: none; }}
QPushButton:checked, QToolButton:checked {{ border-color: {ACCENT}; color: {ACCENT}; }}
QPushButton[role=picker] {{ padding-right: 24px; }}
QPushButton::menu-indicator {{ subcontrol-position: right center; right: 8px; }}
QPushButton[role=primary] {{
    background: {ACCENT}; border-color: {ACCENT}; color: {WELL}; font-weight: 600;
}}
QPushButton[role=primary]:hover {{ background: #6fe6d7; }}
QPushButton[role=danger] {{
    background: {DANGER}; border-color: {DANGER}; color: {WELL}; font-weight: 600;
}}
QPushButton[role=primary]:focus, QPushButton[role=danger]:focus {{ border-color: {TEXT}; }}
QPushButton:disabled, QToolButton:disabled {{
    background: {SURFACE}; border-color: {BORDER}; color: {FAINT};
}}
QPushButton[role=tab] {{
    background: none; border: none; border-bottom: 2px solid transparent; border-radius: 0;
    color: {MUTED}; font-size: 14px; font-weight: 600; padding: 12px 14px 10px;
}}
QPushButton[role=tab]:hover, QPushButton[role=tab]:focus {{ color: {TEXT}; }}
QPushButton[role=tab]:checked {{ color: {TEXT}; border-bottom-color: {ACCENT}; }}
QFrame[role=card] QPushButton[role=tab] {{ font-size: 13px; padding: 2px 0 8px; }}
QLineEdit, QPlainTextEdit, QComboBox, QAbstractSpinBox {{
    background: {BACKGROUND}; border: 1px solid {BORDER}; border-radius: 6px; padding: 4px 6px;
}}
QLineEdit:focus, QPlainTextEdit:focus, QComboBox:focus, QAbstractSpinBox:focus {{
    border-color: {ACCENT};
}}
QComboBox {{ combobox-popup: 0; }}
QComboBox QLineEdit {{ background: none; border: none; padding: 0; }}
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{
    border: none; width: 22px;
}}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow, QPushButton::menu-indicator,
QToolButton::menu-arrow {{
    image: url("assets:arrow-down.svg"); width: 10px; height: 10px;
}}
QAbstractSpinBox::up-arrow {{ image: url("assets:arrow-up.svg"); width: 10px; height: 10px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QAbstractItemView {{ background: {SURFACE}; border: none; }}
QHeaderView::section {{
    background: {SURFACE}; color: {MUTED}; border: none; border-bottom: 1px solid {BORDER};
    padding: 4px 6px;
}}
QAbstractItemView::indicator, QCheckBox::indicator, QRadioButton::indicator {{
    width: 12px; height: 12px; border: 1px solid {FAINT}; border-radius: 3px;
    background: {BACKGROUND};
}}
QRadioButton::indicator {{ border-radius: 7px; }}
QAbstractItemView::indicator:checked, QCheckBox::indicator:checked,
QRadioButton::indicator:checked {{
    background: {ACCENT}; border-color: {ACCENT}; image: url("assets:tick.svg");
}}
QProgressBar {{
    background: {RAISED}; border: none; border-radius: 3px; max-height: 6px; color: transparent;
}}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 3px; }}
QSlider::groove:horizontal {{ background: {BORDER}; height: 4px; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {ACCENT}; border-radius: 2px; }}
QSlider::handle:horizontal {{
    background: {TEXT}; width: 14px; margin: -5px 0; border-radius: 7px;
}}
QSlider::handle:horizontal:focus {{ background: {ACCENT}; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 8px; }}
QScrollBar:horizontal {{ height: 8px; }}
QScrollBar::handle {{ background: {BORDER}; border-radius: 4px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QSplitter::handle {{ background: none; }}
QMenuBar {{ background: {SURFACE}; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {BORDER}; }}
QMenu {{ background: {RAISED}; border: 1px solid {BORDER}; padding: 4px; }}
QMenu::item {{ padding: 5px 22px 5px 12px; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::separator {{ background: {BORDER}; height: 1px; margin: 4px 6px; }}
QStatusBar, QStatusBar QLabel {{ color: {MUTED}; font-size: 12px; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {BORDER}; padding: 4px; }}
"""


def apply(application: QApplication) -> None:
    """Give the whole application its look, the same on every system."""
    QDir.setSearchPaths("assets", [str(files("kinetrace.assets"))])
    application.setWindowIcon(QIcon("assets:icon.svg"))
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    application.setFont(font(13))
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(BACKGROUND))
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), TEXT),
        ((role.Base,), BACKGROUND),
        ((role.AlternateBase,), SURFACE),
        ((role.PlaceholderText,), FAINT),
        ((role.Highlight,), "#1f5a56"),
        ((role.Accent, role.Link), ACCENT),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT))
    application.setPalette(palette)
    application.setStyleSheet(_STYLE_SHEET)


def styled[Widget: QWidget](widget: Widget, role: str) -> Widget:
    """Give `widget` one of the style sheet's looks, at any time, and return it."""
    widget.setProperty("role", role)
    widget.style().polish(widget)
    return widget


def font(size_px: int, bold: bool = False) -> QFont:
    chosen = QFont(QApplication.font())
    chosen.setPixelSize(size_px)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def label_color(label: str) -> QColor:
    """A light colour that is this label's alone, and the same on every screen."""
    return QColor(MUTED) if label == NOTHING else QColor(*distinct_color(label))


def person_color(number: int) -> QColor:
    """Steps of the golden angle keep any few numbers in a row far apart. The first is ACCENT's."""
    return QColor.fromHsl(round(172 + 137.5 * (number - 1)) % 360, 200, 160)
