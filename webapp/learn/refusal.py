"""Giving up on a candidate for a question, so that another is tried."""


class UnsuitableError(Exception):
    """This situation gives no good question of this kind."""


def require(condition: object) -> None:
    if not condition:
        raise UnsuitableError
