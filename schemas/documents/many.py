"""Reads many files, on several cores where there are workers."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from schemas.documents.document import Document
from schemas.documents.parse_budget import ParseBudget
from schemas.documents.reader import read_admitted
from schemas.findings import Finding, InputError
from schemas.parallel import spread

SECONDS_A_CHARACTER = 1e-7


class Read(NamedTuple):
    """One file's documents, and why any part of it, or all, is left out."""

    documents: list[Document]
    unread: list[Finding]


def read_many(texts: Sequence[tuple[str, str]], budget: ParseBudget) -> list[Read]:
    """As `read_documents` of each file's name and text in turn, but it raises no `InputError`."""
    refused: dict[int, Read] = {}
    for index, (name, text) in enumerate(texts):
        try:
            budget.admit(text, name)
        except InputError as refusal:
            refused[index] = Read([], list(refusal.findings))
    admitted = [each for index, each in enumerate(texts) if index not in refused]
    read = iter(_read_all(admitted, budget))
    return [refused.get(index) or next(read) for index in range(len(texts))]


def _read_all(texts: list[tuple[str, str]], budget: ParseBudget) -> list[Read]:
    if len(texts) == 1:
        return [_read(*texts[0], budget)]
    from schemas.documents.packed import Packet, document_of, packed

    # Each process counts its own aliases, which bounds its memory.
    own = copy(budget)

    def read(file: tuple[str, str]) -> tuple[list[Document | Packet], list[Finding], int, int]:
        values, characters = own.aliased_values, own.aliased_characters
        documents, unread = _read(*file, own)
        values, characters = own.aliased_values - values, own.aliased_characters - characters
        return list(map(packed, documents)), unread, values, characters

    results = spread(read, texts, lambda file: len(file[1]) * SECONDS_A_CHARACTER)
    if budget.take_aliases(sum(x[2] for x in results), sum(x[3] for x in results)):
        return [
            Read([document_of(x, name) if isinstance(x, tuple) else x for x in found], unread)
            for (name, _), (found, unread, _, _) in zip(texts, results, strict=True)
        ]
    # Which file is the one too many depends on their order.
    results.clear()
    return [_read(*file, budget) for file in texts]


def _read(name: str, text: str, budget: ParseBudget) -> Read:
    unread: list[Finding] = []
    try:
        return Read(read_admitted(text, name, budget, unread), unread)
    except InputError as refusal:
        return Read([], list(refusal.findings))
