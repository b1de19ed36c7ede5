"""The table and the plot that end a comparison."""

from pathlib import Path
from statistics import median

from rich import box
from rich.table import Table

from display.charts import learning_chart
from display.terminal import Terminal
from records.files import write_atomically
from training.comparing import Trial


def show_comparison(results: dict[str, list[Trial]], path: Path, terminal: Terminal) -> None:
    table = Table("run", box=box.SIMPLE_HEAD)
    for heading in ("seeds", "pipes per death", "worst", "best", "generations", "seconds"):
        table.add_column(heading, justify="right")
    ranked = sorted(results, key=lambda name: -median(t.pipes_per_death for t in results[name]))
    for name in ranked:
        pipes, seconds, histories = zip(*results[name], strict=True)
        figures = median(pipes), min(pipes), max(pipes)
        table.add_row(
            name,
            str(len(pipes)),
            *(f"{each:,.{0 if each >= 100 else 1}f}" for each in figures),
            f"{median(int(history['number'][-1]) for history in histories):,.0f}",
            f"{median(seconds):.1f}",
        )
    write_atomically(path, learning_chart(results))
    terminal.stage("Summary: medians over the seeds, on unseen courses")
    terminal.show(table)
    terminal.say(f"The learning curves are in {path}.")
