"""For programs that pass `to_pdf=app.pdf.to_pdf` to `Case.report`, which now lays out a PDF by itself."""

to_pdf = None
