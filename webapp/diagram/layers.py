"""The canvas as a stack of layers. A browser paints a whole <svg> again when one card in it changes, and it need
not be sent a layer that it already has."""

from collections.abc import Collection, Mapping, Sequence
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import astuple

from webapp.diagram.looks import Look
from webapp.diagram.picture import Card, Edge, Picture

_EDGES, _CARDS = 200, 60


class Layer(Struct, frozen=True):
    id: str
    digest: str
    """Stands for all that the layer is drawn from, except what scripts put right after each answer: the selection,
    the marks, and the looks of a replay."""
    edges: Sequence[Edge] = ()
    cards: Sequence[Card] = ()


def layers_of(
    picture: Picture,
    looks: Mapping[str, Look],
    controls: str,
    injected: Collection[str] = (),
    left_out: Collection[str] | None = None,
) -> list[Layer]:
    fixed = {} if controls == "replay" else looks

    def digest(layer: str, parts: list[object]) -> str:
        drawn_from = (layer, controls, picture.card_width, picture.top_down, picture.compact, parts)
        return blake2b(repr(drawn_from).encode(), digest_size=8).hexdigest()

    def facts(card: Card) -> object:
        task = card.task
        badges = task.key in injected, None if left_out is None else task.key in left_out
        own = task.key, task.worker.key, task.finalizer, task.when and task.when.text
        return [field for field in astuple(card) if field is not task], own, badges, fixed.get(card.id)

    layers = []
    for start in range(0, len(picture.edges), _EDGES):
        name, edges = f"edges-{start}", picture.edges[start : start + _EDGES]
        layers.append(Layer(name, digest(name, [(astuple(edge), fixed.get(edge.id)) for edge in edges]), edges=edges))
    for start in range(0, len(picture.cards), _CARDS):
        name, cards = f"cards-{start}", picture.cards[start : start + _CARDS]
        layers.append(Layer(name, digest(name, list(map(facts, cards))), cards=cards))
    return layers
