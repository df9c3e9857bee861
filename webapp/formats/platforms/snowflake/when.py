"""Reading a task's WHEN. It is parsed, checked against what Snowflake allows there, and never executed."""

from decimal import Decimal
from functools import lru_cache

from sqlglot import exp
from sqlglot.dialects import Snowflake
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError

from webapp.engine.if_else import as_number
from webapp.engine.platforms.snowflake.rows import CONDITIONS
from webapp.model.errors import BadInputError, suggestion
from webapp.model.when import (
    FUNCTIONS,
    PREDECESSORS_STATE,
    RETURN_VALUE,
    Call,
    Cast,
    Literal,
    Operation,
    Term,
    When,
    calls_in,
)

LONGEST = 10_000
_DEEPEST = 60
_MOST_NODES = 4
"""For each character. sqlglot reads `DATE(DATE(…))` both as a type and as a call, which doubles at each level."""
_OPERATORS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "<>", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_ALLOWED = f"It may use AND, OR, NOT, comparisons, casts, {', '.join(FUNCTIONS[:-1])} and {FUNCTIONS[-1]}."


@lru_cache(maxsize=2048)
def read_when(text: str) -> When:
    if len(text) > LONGEST:
        raise BadInputError(f"A WHEN may have up to {LONGEST:,} characters.")
    dialect = Snowflake()
    try:
        # Asked for a condition, sqlglot takes no statement, and logs nothing.
        first, *others = dialect.parse_into(exp.Condition, text, max_nodes=_MOST_NODES * len(text))
        term = _term(first, 0)
    except ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else ""
        raise BadInputError(
            f"This WHEN is not a SQL condition{f': it goes wrong at “{near}”' if near else ''}."
        ) from None
    except (SqlglotError, RecursionError, ValueError):
        raise BadInputError("This WHEN is not a SQL condition. Check its quotes and brackets.") from None
    if any(others):
        raise BadInputError("A WHEN is one condition, so it cannot hold a semicolon.")
    return When(text, term, tuple(dict.fromkeys(calls_in(term))))


def _term(node: exp.Expr | None, depth: int) -> Term:
    if node is None:
        raise BadInputError("This WHEN is empty, or stops too soon.")
    if depth > _DEEPEST:
        raise BadInputError(f"This WHEN is nested more than {_DEEPEST} deep.")

    def of(inner: exp.Expr | None) -> Term:
        return _term(inner, depth + 1)

    match node:
        case exp.Paren():
            return of(node.this)
        case exp.And() | exp.Or():
            return Operation(node.key.upper(), tuple(map(of, node.flatten(unnest=False))))
        case exp.Not():
            return Operation("NOT", (of(node.this),))
        case exp.Is(expression=exp.Null()):
            return Operation("IS NULL", (of(node.this),))
        case exp.In() | exp.Between() if node.this.find(exp.Predicate, exp.Connector):
            # The left side is repeated for each comparison, so nesting would multiply it.
            raise BadInputError("Dagplay reads IN and BETWEEN after a value, but not after another condition.")
        case exp.In(expressions=[_, *_]):
            return Operation("OR", tuple(Operation("=", (of(node.this), of(each))) for each in node.expressions))
        case exp.Between():
            ends = ((">=", node.args["low"]), ("<=", node.args["high"]))
            return Operation("AND", tuple(Operation(op, (of(node.this), of(end))) for op, end in ends))
        case exp.Cast():
            return _cast(node, of(node.this))
        case exp.Anonymous() if node.name.upper() in FUNCTIONS:
            return _call(node)
        case exp.Neg(this=exp.Literal(is_string=False)):
            return Literal(_number(f"-{node.this.name}"))
        case exp.Literal() | exp.RawString():
            return Literal(_number(node.name) if node.is_number else node.name)
        case exp.Boolean():
            return Literal(bool(node.this))
        case exp.Null():
            return Literal(None)
        case _ if type(node) in _OPERATORS:
            return Operation(_OPERATORS[type(node)], (of(node.this), of(node.expression)))
    raise _refusal(node)


def _refusal(node: exp.Expr) -> BadInputError:
    hint = ""
    if isinstance(node, exp.Anonymous) and "$" in node.name:
        hint = suggestion(node.name, FUNCTIONS)
    elif isinstance(node, exp.Column):
        hint = " Text goes in single quotes."
    shown = node.sql("snowflake", comments=False, unsupported_level=ErrorLevel.IGNORE)
    return BadInputError(f"A WHEN cannot hold {shown[:80]}.{hint or f' {_ALLOWED}'}")


def _number(text: str) -> Decimal:
    if (number := as_number(text)) is None:
        raise BadInputError(f"{text[:40]} is not a number that a WHEN can hold.")
    return number


def _cast(node: exp.Cast, operand: Term) -> Cast:
    to, tries = node.to, isinstance(node, exp.TryCast)
    sizes = [min(int(each.name), 10**9) for each in to.expressions if each.name.isdecimal()]
    if to.is_type(*exp.DataType.TEXT_TYPES):
        return Cast(operand, "text", next(iter(sizes), None), tries)
    if to.is_type(exp.DType.BOOLEAN):
        return Cast(operand, "boolean", None, tries)
    if to.is_type(*exp.DataType.FLOAT_TYPES):
        return Cast(operand, "number", None, tries)
    if to.is_type(*exp.DataType.NUMERIC_TYPES):
        return Cast(operand, "number", min(sizes[1], 37) if len(sizes) > 1 else 0, tries)
    raise BadInputError(f"Dagplay reads casts to text, numbers and BOOLEAN, but not to {to.sql('snowflake')[:40]}.")


def _call(node: exp.Anonymous) -> Call:
    function, arguments = node.name.upper(), node.expressions
    if function == RETURN_VALUE and not arguments:
        return Call(function)
    if len(arguments) != 1 or not (arguments[0].is_string or isinstance(arguments[0], exp.RawString)):
        raise BadInputError(f"{function} takes one name, in single quotes.")
    name = arguments[0].name
    if function == PREDECESSORS_STATE and (name := name.upper()) not in CONDITIONS:
        raise BadInputError(f"“{name[:60]}” is not a predecessors condition.{suggestion(name, CONDITIONS)}")
    return Call(function, name)
