"""Drawing a document's figures."""

import warnings
from io import BytesIO
from typing import Any

from symsvm.documents.content import Figure
from symsvm.documents.voice import Voice

# Without dates and version numbers, the same figure is always the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "png": {"Software": None},
}
FIGURE_FORMATS = tuple(_METADATA)
DOTS_PER_INCH = 200


def draw(figure: Figure, voice: Voice, kind: str) -> bytes:
    """The figure as a `pdf`, `svg` or `png` file. Pyplot and the user's own settings are left alone."""
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    from symsvm.documents.figures.style import RC

    picture = BytesIO()
    with matplotlib.style.context(["default", RC, {"svg.hashsalt": figure.name}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        page = matplotlib.figure.Figure(figsize=figure.size, layout="constrained")
        FigureCanvasAgg(page)
        figure.draw(page, voice.label)
        page.savefig(picture, format=kind, dpi=DOTS_PER_INCH, metadata=_METADATA[kind])
    return picture.getvalue()
