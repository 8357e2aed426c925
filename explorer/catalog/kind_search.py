"""Searches stored kinds by their names, API and description."""

import re
from typing import Any

from django.db.models import Case, Q, QuerySet, When

from explorer import models
from explorer.catalog.kinds import KIND_ORDER, has_alias, with_release
from schemas.index.query import search_words


def search_kinds(kinds: QuerySet[models.Kind], search: str) -> QuerySet[models.Kind]:
    """Kinds that match every word: an exact name first, then a plural or short name."""
    ranks = []
    for word in search_words(search):
        group, slash, version = word.lower().rpartition("/")
        is_api = Q(version=version, **({"group": group} if slash else {}))
        in_name, in_group = _in_any_case("name", "contains", word), Q(group__contains=word.lower())
        in_description = _in_any_case("description", "contains", word)
        kinds = kinds.filter(has_alias(word) | in_name | is_api | in_group | in_description)
        steps = (
            _in_any_case("name", "exact", word),
            has_alias(word),
            _in_any_case("name", "startswith", word),
            in_name,
            is_api,
            in_group,
        )
        whens = (When(step, then=rank) for rank, step in enumerate(steps))
        ranks.append(Case(*whens, default=len(steps)))
    order: list[Any] = [sum(ranks[1:], ranks[0]), "auxiliary"] if ranks else []
    return with_release(kinds).order_by(*order, *KIND_ORDER)


def _in_any_case(column: str, lookup: str, word: str) -> Q:
    """SQLite knows the cases of ASCII alone, and PostgreSQL those of its locale."""
    if word.isascii():
        return Q(**{f"{column}__i{lookup}": word})
    cases = (sorted({letter, letter.lower(), letter.upper()}) for letter in word)
    pattern = "".join(f"(?:{'|'.join(map(re.escape, each))})" for each in cases)
    anchored = {"contains": pattern, "startswith": f"^{pattern}", "exact": f"^{pattern}$"}
    return Q(**{f"{column}__regex": anchored[lookup]})
