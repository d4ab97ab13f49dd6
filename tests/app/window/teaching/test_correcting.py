from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kinetrace.app.teaching.takes import list_takes
from kinetrace.app.window.corrections import Corrections
from kinetrace.core.events import NOTHING
from kinetrace.core.models.file import load_model


def perform(live, until, action):
    rested_s = live.shown.frame.time + 1.5
    until(lambda: live.shown.frame.time > rested_s)
    done = len(live.source.labels)
    live.source.perform(action)
    until(lambda: len(live.source.labels) > done)
    until(lambda: live.shown.frame.time > live.source.labels[-1].end + 1.5)


def await_training(workspace, until):
    workspace.live.paused = True  # The performer would take all the processor there is
    until(lambda: not Corrections.of(workspace).is_busy)
    workspace.live.paused = False


def test_a_missed_gesture_is_learned_beside_the_bundled_ones_and_can_be_undone(
    main_window, open_record, click, until
):
    open_record()
    click(main_window.tabs["Live"])
    screen, workspace = main_window.screens["Live"], main_window.workspace
    live = workspace.live
    perform(live, until, "salute")
    assert not workspace.project.folder.exists(), "nothing is saved unless asked"

    menu = screen.corrector.missed_menu
    menu.popup(screen.pos())
    entry = next(each for each in menu.actions() if each.text() == "push")
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
    await_training(workspace, until)
    assert "The new model is live" in screen.correction.text()
    until(lambda: live.model and len(live.model.vocabularies) > len(load_model().vocabularies))
    assert set(live.model.labels) == set(load_model().labels)
    live.events.clear()
    perform(live, until, "salute")
    assert [event.label for event in live.events] == ["push"]

    click(screen.correction.undo_button)
    await_training(workspace, until)
    assert list_takes(workspace.project)[0] == []
    until(lambda: len(live.model.vocabularies) == len(load_model().vocabularies))


def test_a_wrong_event_is_saved_even_if_the_window_closes_at_once(
    main_window, open_record, click, until
):
    open_record()
    click(main_window.tabs["Live"])
    screen, workspace = main_window.screens["Live"], main_window.workspace
    assert not screen.corrector.wrong_button.isEnabled()
    perform(workspace.live, until, "swipe_left")
    (event,) = screen.strip.events
    click(screen.corrector.wrong_button)
    assert not screen.corrector.wrong_button.isEnabled()
    main_window.close()
    (take,), _ = list_takes(workspace.project)
    assert (take.label.label, take.label.subject) == (NOTHING, "simulated")
    assert take.label.end - take.label.start >= event.end - event.start


def test_a_wrong_event_does_not_come_again_and_other_gestures_still_do(
    main_window, open_record, click, until
):
    open_record()
    click(main_window.tabs["Live"])
    screen, live = main_window.screens["Live"], main_window.workspace.live
    perform(live, until, "swipe_left")
    bundled = live.model
    click(screen.corrector.wrong_button)
    await_training(main_window.workspace, until)
    assert "The new model is live" in screen.correction.text()
    until(lambda: live.model is not bundled)
    live.events.clear()
    for action in ("swipe_left", "wave"):
        perform(live, until, action)
    assert [(event.label, event.person) for event in live.events] == [("wave", 1)]
