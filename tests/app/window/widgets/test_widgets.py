import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QTextDocumentFragment

from kinetrace.app.window import theme
from kinetrace.app.window.widgets.motion import MotionPanel, ProjectionsView
from kinetrace.app.window.widgets.parts import as_tooltip, text_label
from kinetrace.app.window.widgets.picture import PictureView
from kinetrace.app.window.widgets.verdict import ScoresView, VerdictView
from kinetrace.core.events import Event, Guess
from kinetrace.core.frame import Frame, Intrinsics
from kinetrace.core.landmarks import Joint, Landmarks, Poses
from tests.app.made_up import someone, step_of

pytestmark = pytest.mark.usefixtures("themed_app")


def lightness(widget, x, y):
    return widget.grab().toImage().pixelColor(x, y).lightness()


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_depth_under_the_cursor_is_that_of_the_pixel_drawn_there(mirrored):
    depth = np.zeros((30, 40), np.uint16)
    depth[:, :20] = 1234
    view = PictureView()
    view.resize(600, 300)
    view.mirrored = mirrored
    view.show_frame(Frame(0, depth, intrinsics=Intrinsics.pinhole(40, 30)))
    known, unknown = (400, 200) if mirrored else (200, 400)
    assert [view.depth_at(QPointF(x, 150)) for x in (known, unknown, 50)] == [1234, 0, None]
    assert lightness(view, known, 150) > 100 > 20 > lightness(view, unknown, 150)


@pytest.mark.parametrize("shape", [(1, 1), (3, 11), (577, 5)])
@pytest.mark.parametrize("value", [0, 65535])
def test_odd_frames_are_drawn_and_marked_as_simulated(shape, value):
    view = PictureView()
    view.resize(600, 300)
    view.show_frame(Frame(0, np.full(shape, value, np.uint16), np.zeros((48, 64, 3), np.uint8)))
    unmarked = view.grab().toImage()
    view.simulated = True
    assert view.grab().toImage() != unmarked


def test_the_wall_under_a_mask_that_lags_is_not_drawn_as_the_person():
    depth = np.full((30, 40), 4000, np.uint16)
    depth[:, :16] = 2500
    view = PictureView()
    view.resize(400, 300)
    frame = Frame(0, depth, intrinsics=Intrinsics.pinhole(40, 30))
    view.show_frame(frame, step_of(someone(1, 0, 24)))
    body, ghost, wall = (lightness(view, x, 150) for x in (80, 200, 320))
    assert body > ghost == wall


@pytest.mark.parametrize("mirrored", [False, True])
def test_each_person_has_their_colour_and_is_found_by_a_click(qtbot, mirrored):
    view = PictureView()
    view.resize(400, 300)
    view.mirrored = mirrored
    frame = Frame(0, np.full((30, 40), 2500, np.uint16), intrinsics=Intrinsics.pinhole(40, 30))
    view.show_frame(frame, step_of(someone(2, 2, 10), someone(7, 14, 22)))
    picture = view.grab().toImage()
    for number, x_share in ((2, 0.15), (7, 0.45), (None, 0.9)):
        point = view.point_at(x_share, 0.6).toPoint()
        assert (point.x() > 200) == ((x_share < 0.5) == mirrored)
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=point)
        assert view.selected == number
        if number:
            hue = theme.person_color(number).hue()
            assert picture.pixelColor(point).hue() == pytest.approx(hue, abs=5)


def test_a_landmark_file_shows_its_skeleton_and_hands_without_a_picture():
    body = np.full((33, 4), np.nan, np.float32)
    body[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]] = (30, 10, 0, 1), (10, 10, 0, 1)
    body[Joint.LEFT_ELBOW], body[Joint.RIGHT_ELBOW] = (30, 20, 0, 1), (10, 20, 0, 0.1)
    hands = np.full((2, 21, 3), np.nan, np.float32)
    hands[0, :2] = (15, 25.05, 0), (25, 25.05, 0)
    person = someone(1, 0, 0, Landmarks(body, hands))
    frame = Frame(0, poses=Poses((40, 30), {1: person.person.landmarks}))
    view, panel = PictureView(), MotionPanel()
    view.resize(400, 300)
    view.show_frame(frame, step_of(person))
    shoulders, seen_arm, finger, unseen_arm = (
        lightness(view, *place) for place in ((250, 100), (300, 150), (200, 250), (100, 150))
    )
    assert min(shoulders, seen_arm, finger) > 100 > 20 > unseen_arm
    empty = panel.projections.grab().toImage()
    panel.projections.show_person(person, has_depth=False)
    assert panel.projections.grab().toImage() != empty


def test_side_views_without_depth_are_drawn_and_marked_as_estimated():
    view = ProjectionsView()
    view.resize(320, 118)
    person = someone(1, 0, 9, projections=np.full((3, 64, 64), 255, np.uint8))
    view.show_person(person)
    measured = view.grab().toImage()
    view.show_person(person, has_depth=False)
    assert lightness(view, 160, 60) > 200
    assert view.grab().toImage() != measured


def test_an_event_is_shown_for_a_moment_even_if_the_next_action_has_begun():
    view, clap = VerdictView(), Event("clap", 1, 2, at=2.2, score=0.9)

    def shown(time_s, provisional=None):
        person = someone(1, 0, 9, in_control=True, provisional=provisional, posture="walk")
        view.show_step(step_of(person, time=time_s), [clap])
        return view.text

    wave = Guess("wave", 0.5)
    assert [shown(2.3, wave), shown(4, wave), shown(4), shown(9)] == [
        *("clap", "wave…", "clap", "No action")
    ]
    assert view.posture == "walk"


def test_the_large_label_follows_the_person_in_control_and_stays_while_held():
    view = VerdictView()
    events = [Event("arms_up", 1, 2, 2, 0.8, person=2), Event("clap", 58, 59, 59.5, 0.9, person=1)]
    holder = someone(2, 20, 29, in_control=True, holding="arms_up")
    view.show_step(step_of(someone(1, 0, 9), holder, time=60), events)
    assert (view.text, view.caption) == ("arms_up", "Person 2 is in control · Holding · 80%")


def test_an_event_has_one_score_on_the_screen():
    scores = ScoresView()
    top = (Guess("clap", 0.99), Guess("push", 0.2))
    event = Event("clap", 1, 2, 2, 0.71)
    for person in (someone(1, 0, 9, top=top), someone(1, 0, 9)):
        scores.show_person(person, event)
        assert scores.rows == [("clap", 71), ("push", 20)]


def test_no_two_labels_share_a_colour():
    colors = [theme.label_color(f"gesture {number}").name() for number in range(256)]
    assert len(set(colors)) == 256
    assert theme.label_color("gesture 7").name() == colors[7]


def test_markup_stays_text():
    assert QTextDocumentFragment.fromHtml(as_tooltip("<b>x</b>")).toPlainText() == "<b>x</b>"
    assert text_label("<b>x</b>").sizeHint().width() > 3 * text_label("x").sizeHint().width()
