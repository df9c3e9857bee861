"""A diagram as a Mermaid flowchart, alone or fenced for Markdown."""

import re

from webapp.diagram.palette import literal, paint_of
from webapp.diagram.sheet import Sheet

# Labels are read as Markdown, HTML, icons and formulae, so only what none of those reads is left as it is.
# A line with "direction TB" anywhere in it is taken for that statement.
_MEANINGFUL = re.compile(r"(?![A-Za-z0-9,]|(?<!direction) |(?<=[A-Za-z0-9])[-_][A-Za-z0-9]|(?<=\w): )[\x00-\x7f]")
_MARKUP = re.compile(r"[<\\*`$]|&(?=#?\w+;)")
_STATELESS = "task"


def _label(lines: list[str]) -> str:
    first, *others = (_MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return '"' + "<br>".join([f"<b>{first}</b>", *others]) + '"'


def _title(heading: str) -> str:
    """It is read as YAML, and then as HTML."""
    text = _MARKUP.sub(lambda found: f"&#{ord(found[0])};", heading)
    return '"' + _MEANINGFUL.sub(lambda found: f"\\x{ord(found[0]):02x}", text) + '"'


def _class_of(state: str) -> str:
    return state.lower() or _STATELESS


def _class_definition(state: str) -> str:
    paint = paint_of(state)
    dashes = f",stroke-dasharray:{paint.dashes}" if paint.dashes else ""
    style = f"fill:{paint.fill},stroke:{paint.border},color:{paint.ink},stroke-width:1.5px{dashes}"
    return f"classDef {_class_of(state)} {style}"


def as_mermaid(sheet: Sheet) -> str:
    picture = sheet.picture
    # A key such as `end` would be a keyword.
    names = {card.task.key: f"t{n}" for n, card in enumerate(picture.cards)}
    states = [sheet.looks[card.id].state for card in picture.cards]
    body = [
        f"{names[card.task.key]}({_label(sheet.lines(card))}):::{_class_of(state)}"
        for card, state in zip(picture.cards, states, strict=True)
    ]
    for edge in picture.edges:
        arrow = ("-.->" if sheet.is_untaken(edge) else "-->") + (f"|{edge.outcome}|" if edge.outcome else "")
        body.append(f"{names[edge.parent]} {arrow} {names[edge.child]}")
    if sheet.legend:
        body += ["subgraph legend [Legend]", f"  direction {'LR' if picture.top_down else 'TB'}"]
        keys = [f"k{n}([{_label([look.word])}]):::{_class_of(look.state)}" for n, look in enumerate(sheet.legend)]
        body += [f"  {key}" for key in keys]
        body += ["end", f"style legend fill:{literal('canvas')},stroke:{literal('line')},color:{literal('muted')}"]
    body += map(_class_definition, dict.fromkeys(states))
    head = ["---", f"title: {_title(sheet.heading)}", "---"] if sheet.heading else []
    return "\n".join([*head, f"flowchart {'TB' if picture.top_down else 'LR'}", *(f"  {line}" for line in body), ""])


def as_markdown(sheet: Sheet) -> str:
    return f"```mermaid\n{as_mermaid(sheet)}```\n"
