"""A diagram as DOT, for Graphviz to lay out afresh."""

import html

import graphviz

from webapp.diagram.looks import Look
from webapp.diagram.palette import NEVER_RAN, SWITCHED_OFF, literal, paint_of
from webapp.diagram.picture import PLAIN_KEY
from webapp.diagram.sheet import Sheet

_FONT = "Helvetica"
_BORDERS = {"": "solid", NEVER_RAN: "dashed", SWITCHED_OFF: "dotted"}


def _text(text: str) -> str:
    """Graphviz reads entities and backslashes even in a quoted label."""
    return text.replace("&", "&amp;").replace("\\", "\\\\")


def _key(look: Look) -> str:
    paint = paint_of(look.state)
    return (
        f'<td border="1" style="{_BORDERS[paint.dashes]}" bgcolor="{paint.fill}" color="{paint.border}">'
        f'<font color="{paint.ink}">{html.escape(look.word)}</font></td>'
    )


def _caption(sheet: Sheet) -> str:
    """The heading and legend are the graph's label, so that its nodes are the tasks and nothing else."""
    rows = []
    if sheet.heading.strip():
        heading = html.escape(sheet.heading).replace("\\", "\\\\")
        span = max(1, len(sheet.legend))
        rows.append(f'<tr><td colspan="{span}" align="left"><font point-size="16"><b>{heading}</b></font></td></tr>')
    if sheet.legend:
        rows.append(f"<tr>{''.join(map(_key, sheet.legend))}</tr>")
    return f'<<table border="0" cellspacing="6" cellpadding="4">{"".join(rows)}</table>>' if rows else ""


def as_dot(sheet: Sheet) -> str:
    picture = sheet.picture
    lettering = {"fontname": _FONT, "fontsize": "12", "fontcolor": literal("text")}
    graph = graphviz.Digraph(
        graph_attr=lettering
        | {"rankdir": "TB" if picture.top_down else "LR", "pad": "0.2", "labelloc": "t", "labeljust": "l"},
        node_attr=lettering | {"shape": "box", "margin": "0.18,0.1", "penwidth": "1.5"},
        edge_attr=lettering | {"color": literal("edge"), "fontcolor": literal("muted"), "arrowsize": "0.7"},
    )
    graph.attr(label=_caption(sheet))
    # A colon in a name would be a port. No plain key has a space, so these stand-ins cannot clash with one.
    keys = [card.task.key for card in picture.cards]
    names = {key: key if PLAIN_KEY.fullmatch(key) else f"task {n}" for n, key in enumerate(keys)}
    for card in picture.cards:
        paint = paint_of(sheet.looks[card.id].state)
        graph.node(
            names[card.task.key],
            graphviz.nohtml("\\n".join(map(_text, sheet.lines(card)))),
            style=f"rounded,filled,{_BORDERS[paint.dashes]}",
            fillcolor=paint.fill,
            color=paint.border,
            fontcolor=paint.ink,
        )
    for edge in picture.edges:
        graph.edge(
            names[edge.parent], names[edge.child], edge.outcome, style="dashed" if sheet.is_untaken(edge) else None
        )
    return str(graph.source)
