"""The look of every figure. Colour never carries meaning alone: shape, fill or dashes repeat it."""

from typing import Any

INK = "#1a1a1a"
MUTED = "#7a7a7a"
ACCENT = "#b2182b"

#: Paul Tol's colours, which stay apart under colour blindness.
COLOURS = ("#cc6611", "#225599", "#117733", "#882255", "#999933", "#44aa99", "#aa4499", "#332288")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*", "p", "<", ">")
LINES = ("-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2)), (0, (6, 2, 1, 2, 1, 2)), (0, (10, 3)))

RC: dict[Any, Any] = {
    "font.family": "serif",
    "font.serif": ["DejaVu Serif"],
    "font.size": 8.5,
    "mathtext.fontset": "dejavuserif",
    "axes.titlesize": 8.5,
    "axes.linewidth": 0.6,
    "axes.edgecolor": "#555555",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "hatch.linewidth": 0.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "symsvm",
}


def class_colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def class_style(number: int) -> dict[str, Any]:
    """Arguments of `scatter` for a class. Neighbouring classes differ in both shape and fill."""
    colour = class_colour(number)
    return {
        "marker": MARKERS[number % len(MARKERS)],
        "facecolors": colour if number % 2 else "white",
        "edgecolors": colour,
        "linewidths": 0.9,
        "s": 22,
        "zorder": 3,
    }


def class_tint(number: int) -> tuple[float, float, float]:
    """The pale ground of a class's region. Its three depths tell neighbouring regions apart in grey."""
    from matplotlib.colors import to_rgb

    depth = (0.07, 0.2, 0.36)[number % 3]
    red, green, blue = (1 - depth * (1 - part) for part in to_rgb(class_colour(number)))
    return red, green, blue
