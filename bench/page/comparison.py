"""Turns results into Markdown tables. A figure that the results lack is said to be not measured."""
from dataclasses import dataclass

NOT_MEASURED = "not measured"


class Results(dict):
    """{case: {row: {figure: number}}}"""

    def figure(self, case, row, figure):
        return self.get(case, {}).get(row, {}).get(figure)

    def row(self, labels, case, figure, ours="santoku", peers=None, lower_wins=False):
        """Santoku's figure beside those of `peers`, which are by default all others in the case."""
        peers = peers or [name for name in self.get(case, ()) if not name.startswith("santoku")]
        theirs = {name: value for name in peers if (value := self.figure(case, name, figure)) is not None}
        return Row(labels, self.figure(case, ours, figure), theirs, lower_wins)


@dataclass
class Row:
    labels: tuple
    ours: float | None
    theirs: dict
    lower_wins: bool

    @property
    def best_peer(self):
        return (min if self.lower_wins else max)(self.theirs, key=self.theirs.get, default=None)

    @property
    def ratio(self):
        """Santoku's figure over the best peer's, unless one is missing, zero or a range."""
        pair = self.ours, self.theirs.get(self.best_peer)
        return pair[0] / pair[1] if all(isinstance(each, (int, float)) and each > 0 for each in pair) else None

    @property
    def loses(self):
        if self.ratio is None:
            return False
        return round(self.ratio, 2) > 1 if self.lower_wins else round(self.ratio, 2) < 1


@dataclass
class Comparison:
    """With `peers`, each of them has a column; otherwise only the best is shown. A `chart` is its file and title."""
    headings: tuple
    rows: list
    peers: tuple = ()
    chart: tuple = ()

    def markdown(self):
        def peer_cells(row):
            if self.peers:
                return [row.theirs.get(name) for name in self.peers]
            return [row.best_peer and f"{number(row.theirs[row.best_peer])} ({title(row.best_peer)})"]

        def ratio_cell(row):
            return f"**{times(row.ratio)}, loses**" if row.loses else times(row.ratio) if row.ratio else ""

        return table(self.headings, ["Santoku", *(map(title, self.peers) if self.peers else ["Best peer"]), "Ratio"],
                     [[*row.labels, row.ours, *peer_cells(row), ratio_cell(row)] for row in self.rows])


def title(name):
    return {"redis-lru": "Redis LRU", "redis-lfu": "Redis LFU"}.get(name, name[0].upper() + name[1:])


def times(ratio):
    if ratio is None:
        return NOT_MEASURED
    decimals = 3 if ratio < 0.1 else 2 if ratio < 10 else 0
    return f"{ratio:,.{decimals}f}x"


def number(value):
    """Large figures keep three or four digits, which is more than the machine's noise allows."""
    if value is None or isinstance(value, str):
        return NOT_MEASURED if value is None else value
    if value >= 10_000:
        return f"{round(value, -3 if value >= 100_000 else -2):,.0f}"
    return f"{round(value, 1 if value >= 10 else 2):,g}"


def table(label_headings, figure_headings, rows):
    def line(cells):
        return "| " + " | ".join(map(number, cells)) + " |"

    rule = "|" + "---|" * len(label_headings) + "--:|" * len(figure_headings)
    return "\n".join([line([*label_headings, *figure_headings]), rule, *map(line, rows)])
