"""Long lists, cut down to what a message has room for."""

MOST_PROBLEMS = 20


def first_few(names: list[str], most: int) -> str:
    """Such as "a, b and 3 more"."""
    more = len(names) - most
    return ", ".join(names[:most]) + f" and {more:,} more" * (more > 0)


def listed_problems(problems: list[str]) -> str:
    more = len(problems) - MOST_PROBLEMS
    return "\n".join(problems[:MOST_PROBLEMS] + [f"…and {more:,} more."] * (more > 0))
