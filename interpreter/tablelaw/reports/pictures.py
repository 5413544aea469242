"""Charts as blocks, drawn only when a page asks for them, since Matplotlib is slow to import."""

from collections.abc import Sequence

from tablelaw.api.results import Comparison, TraitWorth
from tablelaw.explain.documents.blocks import Chart, Charts
from tablelaw.reports.grids import SweepGrid


def curves(grids: Sequence[SweepGrid]) -> Charts:
    def draw() -> list[Chart]:
        from tablelaw.reports.charts import grid_chart

        return [grid_chart(grid, is_wide=len(grids) == 1) for grid in grids]

    return Charts(draw)


def charts_of(subject: str, comparison: Comparison) -> Charts:
    def draw() -> list[Chart]:
        from tablelaw.reports import charts

        if subject == "action":
            return charts.action_charts(comparison)
        return [(charts.wins_chart if subject == "wins" else charts.length_chart)(comparison)]

    return Charts(draw)


def bars_of(traits: Sequence[TraitWorth]) -> Charts:
    def draw() -> list[Chart]:
        from tablelaw.reports.charts import worth_chart

        return [worth_chart(traits)] if traits else []

    return Charts(draw)
