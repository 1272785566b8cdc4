"""Someone who works the window by clicks and keys alone."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPlainTextEdit

from app.window.images import fitted
from app.window.main import MainWindow

LEFT = Qt.MouseButton.LeftButton
CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
PLAIN = Qt.KeyboardModifier.NoModifier
Key = Qt.Key
Role = Qt.ItemDataRole


class User:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.actions = 0  # each click, key, choice of a file and typed field
        self.launch()

    def launch(self):
        self.window = MainWindow()
        self.qtbot.addWidget(self.window)
        self.window.resize(1366, 768)
        self.window.show()

    @property
    def page(self):
        self.wait(lambda: self.window.workspace is not None)
        return self.window.workspace

    def wait(self, condition, seconds=120):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def settle(self):
        for _ in range(2):  # painting asks for thumbnails
            self.wait(lambda: not any(worker.busy for worker in [self.window.opener, *self.page.state.workers]))
            self.qtbot.wait(10)

    def notice_changes(self):
        """Wait for the window's own poll to see what another program did."""
        state = self.page.state
        now = state.case.changes()
        self.wait(lambda: state.changes == now, seconds=20)
        self.settle()

    def click(self, widget, at=None, modifier=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        self.actions += 1
        QTest.mouseClick(widget, LEFT, modifier, at or widget.rect().center())

    def tick(self, box):
        self.click(box, QPoint(8, box.height() // 2))

    def focused(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        return QApplication.focusWidget() or self.window

    def press(self, key, modifier=PLAIN):
        self.actions += 1
        QTest.keyClick(self.focused(), key, modifier)

    def type(self, text):
        """Into whatever has the keyboard at each letter."""
        self.actions += 1
        for letter in text:
            QTest.keyClicks(self.focused(), letter)

    def item(self, view, row):
        self.wait(lambda: view.model().index(row, 0).isValid())
        index = view.model().index(row, 0)
        self.wait(lambda: view.isVisible() and view.visualRect(index).isValid())
        view.scrollTo(index)
        self.wait(lambda: index.data(Role.UserRole))
        return index.data(Role.UserRole), view.visualRect(index).center()

    def click_item(self, view, row, modifier=PLAIN):
        data, at = self.item(view, row)
        self.click(view.viewport(), at, modifier)
        return data

    def double_click_item(self, view, row):
        data, at = self.item(view, row)
        self.click(view.viewport(), at)
        QTest.mouseDClick(view.viewport(), LEFT, PLAIN, at)
        return data

    def select(self, choice, text):
        self.click(choice)
        view = choice.view()
        self.wait(view.isVisible)
        view.setCurrentIndex(view.model().index(choice.findText(text), 0))
        self.actions += 1
        QTest.keyClick(view, Key.Key_Return)
        assert choice.currentText() == text

    def tab(self, name):
        bar = self.page.tabs.tabBar()
        self.click(bar, bar.tabRect([bar.tabText(n).split()[0] for n in range(4)].index(name)).center())

    def take_from(self, menu, text):
        (action,) = [action for action in menu.actions() if action.text().replace("&", "").startswith(text)]
        self.click(menu, menu.actionGeometry(action).center())

    def menu(self, title, text):
        bar = self.window.menuBar()
        (top,) = [action for action in bar.actions() if action.text() == f"&{title}"]
        self.click(bar, bar.actionGeometry(top).center())
        self.wait(QApplication.activePopupWidget)
        self.take_from(QApplication.activePopupWidget(), text)

    def context_menu(self, widget, row=None):
        at = widget.rect().center() if row is None else self.item(widget, row)[1]
        widget = widget if row is None else widget.viewport()
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))
        return QApplication.activePopupWidget()

    def context(self, widget, text, row=None):
        self.take_from(self.context_menu(widget, row), text)

    def drop(self, path):
        data = QMimeData()
        copy = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        data.setUrls([QUrl.fromLocalFile(path)])
        QApplication.sendEvent(self.page, QDragEnterEvent(QPointF(9, 9), copy, data, LEFT, PLAIN))
        event = QDropEvent(QPointF(9, 9), copy, data, LEFT, PLAIN)
        QApplication.sendEvent(self.page, event)
        assert event.dropAction() == Qt.DropAction.CopyAction

    def dialog(self):
        self.wait(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def choose(self, path):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        self.actions += 1
        field.setText(str(path))
        QTest.keyClick(field, Key.Key_Return)

    def submit(self, **texts):
        """Type into a form's fields, named by their labels' first words, and confirm it."""
        form = self.dialog()
        for name, field in form.fields.items():
            if text := texts.get(name.replace("&", "").partition(" ")[0]):
                edit = field.focusProxy() or field
                self.actions += 1
                edit.selectAll()
                QTest.keyClicks(edit, str(text))
        self.click(form.confirm)
        return form

    def draw_box(self, corner, opposite):
        """On the still that the window asks about, in its own pixels."""
        canvas = self.dialog().canvas
        place = fitted(canvas.image.size(), canvas.rect())
        self.actions += 1
        for act, point in ((QTest.mousePress, corner), (QTest.mouseRelease, opposite)):
            act(canvas, LEFT, PLAIN, place.topLeft() + point * (place.height() / canvas.image.height()))

    def submit_name(self, name):
        """Of the subject in that still."""
        dialog = self.dialog()
        self.actions += 1
        QTest.keyClicks(dialog.focusWidget(), name)
        self.click(dialog.search)

    def read(self):
        dialog = self.dialog()
        text = dialog.findChild(QPlainTextEdit).toPlainText()
        QTest.keyClick(dialog, Key.Key_Escape)
        return text

    def open(self, case):
        self.click(self.window.start.open)
        self.choose(case)
        self.settle()

    def add(self, folder):
        self.click(self.page.sources.add)
        self.choose(folder)
        self.submit()

    def search(self, row):
        self.tab("Gallery")
        query = self.double_click_item(self.page.gallery.grid, row).path
        self.settle()
        return query

    def open_subject(self, number):
        subjects = self.page.subjects
        self.click_item(subjects.list, [row.subject for row in subjects.rows].index(number))
        self.settle()

    def history(self):
        """Open the search history, and return its list."""
        self.tab("Candidates")
        self.click(self.page.header.history)
        return self.dialog().fields[""]

    def reopen(self, number):
        self.open_subject(self.page.state.case.searches()[number - 1].subject)
        rows = self.history()
        self.double_click_item(rows, [rows.item(row).data(Role.UserRole) for row in range(rows.count())].index(number))
        self.settle()

    def candidates(self):
        self.settle()
        return self.page.results.grid.candidates

    def row_of(self, key):
        """The place, among the tiles, of the sighting that has that crop."""
        return next(row for row, candidate in enumerate(self.candidates()) if key in candidate.frames)

    def grid_row(self, place):
        """The strangers' line takes a row of the grid too."""
        grid = self.page.results.grid
        return grid.rows.index(grid.candidates[place])

    def pick(self, place, modifier=PLAIN):
        """Click a candidate's tile, and return its result."""
        self.click_item(self.page.results.grid, self.grid_row(place), modifier)
        self.settle()
        return self.page.results.current.result

    def pick_with_chain(self, route):
        """One whose first chain of that route has only links from other sightings. Return the route's row."""

        def fits(result):
            return any(set(chain.crops).isdisjoint(result.others) for chain in result.routes[route].chains)

        self.pick(next(place for place, each in enumerate(self.candidates()) if fits(each.result)))
        row = self.page.panel.routes.rows[route]
        self.page.panel.routes.ensureWidgetVisible(row)
        return row

    def pick_with_several_crops(self):
        return self.pick(next(place for place, each in enumerate(self.candidates()) if each.result.others))

    def tile_text(self, key):
        return self.tiles(Role.DisplayRole)[self.row_of(key)]

    def tiles(self, role):
        self.settle()
        grid = self.page.results.grid
        return [grid.model().index(row).data(role) for row, candidate in enumerate(grid.rows) if candidate]

    def results(self):
        return [crop.path for crop in self.tiles(Role.UserRole)]

    def verdicts(self):
        return [text.split("\n")[1] for text in self.tiles(Role.DisplayRole)]
