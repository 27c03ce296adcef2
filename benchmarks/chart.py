"""Accuracy against throughput, for the README."""

import matplotlib.pyplot as plt
import pandas as pd

_TITLES = {"trec": "TREC-6", "banking77": "BANKING77"}


def draw(results: dict[str, pd.DataFrame], path: str) -> None:
    figure, panels = plt.subplots(1, len(results), figsize=(11, 4), layout="constrained")
    for panel, (corpus, table) in zip(panels, results.items(), strict=True):
        for name, row in table.iterrows():
            colour = "#2457c5" if name.startswith("interview-qa") else "#5d6877"
            point = row["Questions/s"], row["Accuracy"]
            panel.scatter(*point, color=colour)
            panel.annotate(
                name.replace("+ ", "+\n"),
                point,
                (7, 0),
                textcoords="offset points",
                va="center",
                color=colour,
                size=9,
            )
            if pd.notna(first := row["First sight"]):
                panel.plot(
                    [first, point[0]],
                    [point[1]] * 2,
                    ":o",
                    color=colour,
                    markerfacecolor="white",
                    markevery=[0],
                )
                panel.annotate(
                    "first sight",
                    (first, point[1]),
                    (0, 7),
                    textcoords="offset points",
                    ha="center",
                    color=colour,
                    size=8,
                )
        panel.set(
            title=_TITLES[corpus],
            xscale="log",
            xlim=(3e2, 1e7),
            xlabel="Questions a second, one core",
            ylabel="Test accuracy, %",
        )
        panel.margins(y=0.12)
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
