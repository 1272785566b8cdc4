"""Finding room in a lane for the pictures of sightings that lie close together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
WIDTH = 52  # pixels, of one card with the gap beside it


class Card(NamedTuple):
    left: int
    members: range  # the places of the sightings that it stands for

    def share_of(self, items: list[Item]) -> list[Item]:
        return items[self.members.start : self.members.stop]


def row_of_cards(members: range, left: int, most: int) -> list[Card]:
    """Side by side. If there are more than `most`, the last card stands for all that are left."""
    shown = min(len(members), most)
    own = [members[place : place + 1] for place in range(shown - 1)] + [members[shown - 1 :]]
    return [Card(left + place * WIDTH, each) for place, each in enumerate(own) if each]


def spread(xs: Sequence[int], left: int, right: int, most: int) -> list[Card]:
    """Cards for points in rising order, between those edges and without overlap.

    A crowd of more than `most` shares one card, so that no picture strays far from its time.
    """
    most = max(min(most, (right - left) // WIDTH), 1)

    def cards_for(crowd: range) -> int:
        return len(crowd) if len(crowd) <= most else 1

    def edges(crowd: range) -> tuple[int, int]:
        width = WIDTH * cards_for(crowd)
        middle = (xs[crowd[0]] + xs[crowd[-1]]) // 2
        start = max(min(middle - width // 2, right - width), left)
        return start, start + width

    crowds: list[range] = []
    for place in range(len(xs)):
        crowd = range(place, place + 1)
        while crowds and edges(crowds[-1])[1] > edges(crowd)[0]:
            crowd = range(crowds.pop().start, crowd.stop)
        crowds.append(crowd)
    return [card for crowd in crowds for card in row_of_cards(crowd, edges(crowd)[0], cards_for(crowd))]
