"""From a report's HTML to PDF, by Qt's text layout."""

from __future__ import annotations

import sys

from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QGuiApplication, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QApplication

DOTS_AN_INCH = 96
FOOTER = 24  # dots


def to_pdf(html: str) -> bytes:
    if not QGuiApplication.instance():  # on Linux the command must work without a screen
        QApplication(["faim", "-platform", "offscreen"] if sys.platform == "linux" else ["faim"])
    QEventLoop()  # gives a worker thread what the layout's timers need, or each would print a warning
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(DOTS_AN_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 16, 16, 12), QPageLayout.Unit.Millimeter)
    width = writer.width()
    height = writer.height() - FOOTER
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(html)
    document.setPageSize(QSizeF(width, height))
    with QPainter(writer) as painter:
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * height)
            document.drawContents(painter, QRectF(0, page * height, width, height))
            painter.restore()
            painter.setFont(QFont(document.defaultFont().family(), 7))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(QRectF(0, height, width, FOOTER), corner, f"Page {page + 1} of {document.pageCount()}")
    return bytes(buffer.data().data())
