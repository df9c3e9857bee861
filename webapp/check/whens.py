"""A WHEN over every answer that its calls can get. The engine's own SQL gives the truth of each step."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import reduce
from itertools import islice, product

from msgspec.structs import replace

from webapp.check.circuit import FALSE, TRUE, Circuit
from webapp.check.unknowns import spellings
from webapp.engine.if_else import as_number
from webapp.engine.return_values import Use, telling_values, uses_of_return_values, usual_value
from webapp.engine.sql_values import WhenError, truth_of
from webapp.model.job import Job
from webapp.model.when import Call, Cast, Literal, Operation, Term, calls_in

Returned = dict[str | None, int]
"""Each text that a task may return, and None for nothing, with the literal that says it does."""
Answers = dict[Term, int]
"""Terms without calls, each with the literal that says a term comes to it. Exactly one of them holds."""

YES, NO, NULL = Literal(True), Literal(False), Literal(None)
BROKEN = Cast(Literal(""), "boolean")
"""Stands for any error, since it raises one wherever it is put."""
_LONGEST = 1000


def return_values(circuit: Circuit, jobs: Sequence[Job]) -> dict[str, Returned]:
    """Each ranges over the few values that its readers can tell apart."""
    uses: dict[str, list[Use]] = defaultdict(list)
    usual: dict[str, list[str]] = defaultdict(list)
    for job in jobs:
        for key, own in sorted(uses_of_return_values(job).items()):
            uses[key] += own
            usual[key].append(usual_value(own))
    compared = [key for key, own in uses.items() if any(len(set(calls_in(term))) > 1 for term, _ in own)]
    pool = [*_texts([use for key in compared for use in uses[key]]), "0", "1", "other"] if compared else []
    returns = {}
    for key, own in uses.items():
        outcomes = ("true", "false") * any(key in job.tasks and bool(job.tasks[key].condition) for job in jobs)
        texts = dict.fromkeys([*usual[key], *outcomes, *(pool if key in compared else _texts(own)), None])
        returns[key] = dict(zip(texts, circuit.one_of(len(texts)), strict=True))
    return returns


def _texts(uses: list[Use]) -> Iterator[str]:
    """With further values where one is read both as text and as a number or a Boolean."""
    yield from (texts := telling_values(uses))
    parts = [part for term, _ in uses for part in _parts(term)]
    kinds = {type(part.value) for part in parts if isinstance(part, Literal)}
    casts = {(part.to, part.size) for part in parts if isinstance(part, Cast)}
    if Decimal in kinds or any(to == "number" for to, _ in casts):
        words = [part.value for part in parts if isinstance(part, Literal) and isinstance(part.value, str)]
        marks = [number for word in words if (number := as_number(word)) is not None]
        yield from (text for number in marks for text in islice(spellings(number), 1))
        yield from ("0", "1")
    if bool in kinds or ("boolean", None) in casts or "true" in texts:
        yield from ("true", "false", *("yes", "no") * (str in kinds))
    yield from ("x" * (size + 1) for to, size in sorted(casts, key=str) if to == "text" and size and size < _LONGEST)


def _parts(term: Term) -> Iterator[Term]:
    yield term
    for inner in term.operands if isinstance(term, Operation) else (term.operand,) if isinstance(term, Cast) else ():
        yield from _parts(inner)


def truths(circuit: Circuit, term: Term, answers: Callable[[Call], Answers]) -> Answers:
    """When it is `YES`, `NO`, `NULL` or `BROKEN`."""

    def gathered(pairs: Iterable[tuple[Term, Sequence[int]]]) -> Answers:
        ways: dict[Term, list[Sequence[int]]] = defaultdict(list)
        for each, literals in pairs:
            ways[_truth(each)].append(literals)
        # The commonest is whatever the others leave, or a hundred readers of one value would cost their square.
        rest = max(ways, key=lambda truth: len(ways[truth]))
        others = {truth: circuit.any(map(circuit.all, ways[truth])) for truth in ways if truth != rest}
        found = others | {rest: -circuit.any(others.values())}
        return {truth: literal for truth, literal in found.items() if literal != FALSE}

    def applied(op: str, *operands: Answers) -> Answers:
        ways = product(*(each.items() for each in operands))
        return gathered((Operation(op, tuple(t for t, _ in way)), [literal for _, literal in way]) for way in ways)

    def values(term: Term) -> Answers:
        match term:
            case Literal():
                return {term: TRUE}
            case Call():
                return answers(term)
            case Cast():
                return {replace(term, operand=inner): literal for inner, literal in values(term.operand).items()}
        if term.op in ("AND", "OR"):
            return reduce(lambda first, second: applied(term.op, first, second), map(truth, term.operands))
        return applied(term.op, *map(values, term.operands))

    def truth(term: Term) -> Answers:
        return gathered((each, (literal,)) for each, literal in values(term).items())

    return truth(term)


def _truth(term: Term) -> Term:
    try:
        return Literal(truth_of(term, lambda _: None))
    except WhenError:
        return BROKEN
