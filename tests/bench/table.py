"""A table of results, for both Markdown and JSON."""

from dataclasses import dataclass, field

Cell = str | int | float | None


def format_cell(cell: Cell) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, str):
        return cell.replace("|", "\\|")
    if isinstance(cell, int) or abs(cell) >= 100:
        return f"{cell:,.0f}"
    return f"{cell:.2f}" if abs(cell) >= 1 else f"{cell:#.3g}"


def verdict(met: bool) -> str:
    return "yes" if met else "NO"


@dataclass
class Table:
    title: str
    rows: list[dict[str, Cell]] = field(default_factory=list)  # all with the same keys

    def markdown(self) -> str:
        """Leaves out the columns in which nothing was measured."""
        columns = [key for key in self.rows[0] if any(row[key] is not None for row in self.rows)]
        lines = [columns, ["---"] * len(columns)]
        lines += [[format_cell(row[column]) for column in columns] for row in self.rows]
        return f"## {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
