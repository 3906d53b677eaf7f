"""The report as one page of HTML that needs no other file and runs no script."""

from collections.abc import Iterable
from html import escape

from rlplay.arena import wording
from rlplay.arena.standings import Standing, Standings
from rlplay.text import printable

_WIDEST_CROSS_TABLE = 40
_STYLE = """
:root { color-scheme: light dark; --line: #8884; --soft: #888; --up: #3b82f6 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2rem 0 .5rem; font-size: 1.15rem } h3 { margin: 0 0 .3rem }
p, dt, th { color: var(--soft); font-weight: normal }
h1, h3, li, dd, .name { overflow-wrap: anywhere }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid var(--line) }
td:nth-child(2), th:nth-child(2) { text-align: left }
.cross { overflow-x: auto; font-size: 11px; white-space: nowrap } .cross table { width: auto }
.cross td, .cross th { padding: .15rem .12rem; min-width: 1.3rem }
.range { position: relative; width: 24vw; max-width: 20rem; height: .9rem }
.range i, .range b { position: absolute; background: var(--up) }
.range i { top: .38rem; height: 2px }
.range b { top: .15rem; width: .6rem; height: .6rem; margin-left: -.3rem; border-radius: 50% }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: 1rem }
article { border: 1px solid var(--line); border-radius: .4rem; padding: .8rem; break-inside: avoid }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0 .7rem; margin: 0; font-size: 13px }
dd { margin: 0 }
"""


def report_page(standings: Standings) -> str:
    plan, rows = standings.plan, standings.rows
    knockout = (
        _section(each.title, (wording.result_of(plan, match) for match in each.matches))
        for each in reversed(standings.rounds)
        if each.stage == "knockout"
    )
    headers = _tags("th", [*wording.table_headers(plan), ""])
    body = (
        f"<tr>{_tags('td', cells)}{_range(row, rows)}</tr>"
        for row, cells in zip(rows, wording.table_rows(standings), strict=True)
    )
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"{_tags('title', [f'Playoff: {plan.game}'])}<style>{_STYLE}</style>",
        _tags("h1", [f"First place: {rows[0].name}"]),
        _tags("p", [f"{wording.headline(plan)} · {len(standings.games):,} games"]),
        f"<table><tr>{headers}</tr>",
        *body,
        "</table>" + _tags("p", [wording.about_elo(plan)]),
        _section("Too close to call, at 95%", wording.closeness(standings)),
        _section("To look into", wording.flags(standings) + wording.set_aside(plan)),
        *knockout,
        _cross_table(standings),
        _section("Rules", wording.rules(plan)),
        "<h2>Cards (self-reported)</h2><p>Each submission says this of itself.</p>",
        '<div class="cards">',
        *(_card(standings, row) for row in rows),
        "</div></html>\n",
    ]
    return "\n".join(filter(None, parts))


def _tags(tag: str, texts: Iterable[str]) -> str:
    """Every piece of text reaches the page through here."""
    return "".join(f"<{tag}>{escape(printable(text))}</{tag}>" for text in texts)


def _section(title: str, lines: Iterable[str]) -> str:
    items = _tags("li", lines)
    return items and f"{_tags('h2', [title])}<ul>{items}</ul>"


def _range(row: Standing, rows: list[Standing]) -> str:
    least, most = min(each.elo_low for each in rows), max(each.elo_high for each in rows)
    low, elo, high = (
        100 * (value - least) / (most - least or 1)
        for value in (row.elo_low, row.elo, row.elo_high)
    )
    line = f'<i style="left:{low:.1f}%;width:{high - low:.1f}%"></i>'
    return f'<td><div class="range">{line}<b style="left:{elo:.1f}%"></b></div></td>'


def _cross_table(standings: Standings) -> str:
    rows, met = standings.rows, wording.cross_cells(standings)
    if not met or len(rows) > _WIDEST_CROSS_TABLE:
        return ""
    lines = [_tags("th", ["", "", *(str(row.place) for row in rows)])]
    for row in rows:
        cells = _tags("td", [str(row.place), row.name])
        for rival in rows:
            if (row.entrant, rival.entrant) not in met:
                cells += "<td></td>"
                continue
            text, lead = met[row.entrant, rival.entrant]
            tint = f"rgb({'59 130 246' if lead > 0 else '245 158 11'} / {abs(lead) * 45:.0f}%)"
            cells += f'<td style="background:{tint}">{text}</td>'
        lines.append(cells)
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    title = "Points against" if standings.plan.is_checkers else "Lead in mean return over"
    return f'<h2>{title} each rival</h2><div class="cross"><table>{table}</table></div>'


def _card(standings: Standings, row: Standing) -> str:
    lines = wording.card_lines(standings.plan.entrants[row.entrant])
    facts = "".join(_tags("dt", [label]) + _tags("dd", [text]) for label, text in lines)
    return f"<article>{_tags('h3', [f'{row.place}. {row.name}'])}<dl>{facts}</dl></article>"
