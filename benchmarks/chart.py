from pathlib import Path

from matplotlib import pyplot

from benchmarks.report import duration


def draw(seconds_per_problem: dict[str, float], path: Path) -> None:
    names = sorted(seconds_per_problem, key=seconds_per_problem.__getitem__, reverse=True)
    seconds = [seconds_per_problem[name] for name in names]
    colours = ["#0072b2" if name.startswith(("edgematch", "service")) else "#999999" for name in names]
    with pyplot.rc_context({"svg.fonttype": "none", "svg.hashsalt": "edgematch"}):
        figure, axes = pyplot.subplots(figsize=(7.5, 3.2), layout="constrained")
        axes.scatter(seconds, names, color=colours, s=60, zorder=2)
        for name, each in zip(names, seconds, strict=True):
            axes.annotate(
                duration(each), (each, name), xytext=(8, 0), textcoords="offset points", va="center"
            )
        axes.set(xscale="log", xlim=(1e-6, 1), xlabel="seconds for one 3×3 problem (logarithmic)")
        axes.grid(axis="x", color="#eeeeee")
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
