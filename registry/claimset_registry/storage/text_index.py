"""Full-text search, behind the little that a database must offer for it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from sqlalchemy import Connection, Select, Subquery

Kind = Literal["claims", "papers"]
Phrase = tuple[str, ...]


class Clause(NamedTuple):
    """Matches a text that has every wanted phrase and no unwanted one. Words hold only letters and digits."""

    wanted: Sequence[Phrase]
    unwanted: Sequence[Phrase] = ()


class TextIndex(Protocol):
    """Texts by the ID of their row in `claims` or `papers`, matched by the stems of their words."""

    def add(self, connection: Connection, kind: Kind, texts: Mapping[int, str]) -> None: ...

    def drop(self, connection: Connection, kind: Kind, ids: Iterable[int]) -> None: ...

    def purge(self, connection: Connection) -> None:
        """Leave no trace of the texts that were dropped."""

    def drop_all_but(self, connection: Connection, kind: Kind, kept: Select[Any]) -> None: ...

    def frequencies(self, connection: Connection, kind: Kind, words: Sequence[str], most: int) -> list[int]:
        """About how many texts hold each word, counted no further than `most`."""

    def holding(self, kind: Kind, words: Sequence[str]) -> Select[Any]:
        """The `id` of each text that holds all the words."""

    def matching(self, kind: Kind, clauses: Sequence[Clause]) -> Subquery:
        """The `id` and `rank` of each text that matches any clause. A higher rank is a better match."""
