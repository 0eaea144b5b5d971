"""How the window learns of a write that is not its own."""

from PySide6.QtCore import QTimer

from postghost.domain.events import Topic


def test_it_looks_less_often_while_nothing_happens_and_still_sees_a_change(user, world, shop, qtbot):
    watcher = user.window.workspace.watcher

    def between_looks():
        return min(timer.interval() for timer in watcher.findChildren(QTimer) if timer.isActive())

    for _ in range(10):
        watcher.look()
    assert between_looks() == 1000
    with qtbot.waitSignal(watcher.changed, check_params_cb=lambda topics: Topic.POSTS in topics, timeout=10_000):
        world.post(shop)
    assert between_looks() == 500
