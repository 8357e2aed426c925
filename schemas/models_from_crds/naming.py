"""Names for a package's types: the shortest that say what each is and tell it from the others."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, reduce

from schemas.json_types import sequence
from schemas.models_from_crds.plan import Holder, NamedType, Package
from schemas.models_from_crds.words import (
    Words,
    claim,
    joined,
    plainest_first,
    singular,
    spellings,
    words_of,
)

# Alone, these say nothing of a type.
_VAGUE = re.compile(
    r"(Add|Allow|Args|Config|Configuration|Data|Default|Defaults|Entry|Exclude|From|Include|Info"
    r"|Item|Key|Kind|Match|Metadata|Name|Object|Options|Parameters|Policy|Ref|Reference|Remove|Set"
    r"|Settings|Spec|State|Status|Template|To|Type|Value|When|[0-9].*)"
)
# A comment in Go starts with the name of the type that it describes.
_NAMED_IN_DESCRIPTION = re.compile(
    r"(?:An? )?(?!Th(?:is|ere|e|at)\b|It\b|Each\b|What\b)([A-Z][A-Za-z0-9]{2,40}) (?:is|allows"
    r"|configures|contains|declares|defines|describes|holds|identifies|provides|represents"
    r"|selects|specifies)\b"
)


def name_types(package: Package, reserved: Collection[str]) -> set[str]:
    """Names all but the kinds, which have their names, and returns every name that is taken."""
    kinds = {model.type: words_of(model.crd.kind) for model in package.models}
    taken = {*reserved, *(each.name for each in kinds)}
    every = dict.fromkeys(each for model in package.models for each in model.types)
    types = [each for each in every if each not in kinds]

    @cache
    def lineage(named: NamedType) -> tuple[Words, ...]:
        """Its own words, and those of each type above it as far as the kind."""
        if named in kinds:
            return (kinds[named],)
        holder = _usual_holder(named, kinds)
        above = lineage(holder.owner)
        if holder.owner in kinds and holder.field in ("spec", "status"):
            return ((*above[0], holder.field.title()),)
        return (_own_words(named, holder), *above)

    wanted = {each: list(_candidates(each, lineage(each))) for each in types}
    # Those who have nothing to add to their words choose first, and then the most used.
    types.sort(key=lambda each: (len(lineage(each)) > 1, not each.copy, -len(each.holders)))
    rivals = Counter((wanted[each][0], len(each.holders)) for each in types)
    for each in types:
        first, *others = wanted[each]
        # Where two have an equal claim to a name, it would mislead on either.
        is_disputed = others and rivals[first, len(each.holders)] > 1
        each.name = claim([*others, first] if is_disputed else wanted[each], taken)
    return taken


def _usual_holder(named: NamedType, kinds: dict[NamedType, Words]) -> Holder:
    """Issuer and ClusterIssuer share an IssuerSpec. Otherwise the commonest field decides."""
    if of_kinds := [each for each in named.holders if each.owner in kinds]:
        return min(of_kinds, key=lambda each: len(kinds[each.owner]))
    counts = Counter(each.field for each in named.holders)
    return max(named.holders, key=lambda each: counts[each.field])


def _own_words(named: NamedType, holder: Holder) -> Words:
    if named.copy:
        return words_of(named.copy.type.name)
    if found := _NAMED_IN_DESCRIPTION.match(named.description or ""):
        return words_of(found[1])
    shape = named.shape
    if shape.form == "struct" and not shape.fields and len({x.field for x in named.holders}) > 1:
        return ("Empty",)
    words = words_of(holder.field) or ("Value",)
    words = singular(words) if holder.is_element else words
    return (*words, shape.form.title()) if shape.element else words


def _candidates(named: NamedType, lineage: tuple[Words, ...]) -> Iterator[str]:
    own, *ancestors = lineage
    # What a CertificateSpec holds is the certificate's.
    above = [each[:-1] if each[1:] and each[-1] == "Spec" else each for each in ancestors]
    above = [each for each in above if each != ("Spec",) and not each[0][0].isdigit()]
    is_vague = _VAGUE.fullmatch("".join(own)) or (named.shape.form == "enum" and len(own) == 1)
    choices: list[tuple[Words, ...]] = [] if is_vague and above else [()]
    choices += [(each,) for each in above if not _VAGUE.fullmatch("".join(each))]
    choices += [(each, above[0]) for each in above[1:]]
    choices += [(far, near) for near in above[1:3] for far in above[above.index(near) + 1 :]]
    choices += [(each, above[1], above[0]) for each in above[2:]]
    if is_vague and above[1:] and _VAGUE.fullmatch("".join(above[0])):
        # The type of a route's match is a RouteMatchType, and no RouteType.
        choices.insert(0, (above[1], above[0]))
    names = ["".join(reduce(joined, (*each, own))) for each in choices or [(above[-1],)]]
    yield from dict.fromkeys(names)
    if not ancestors:
        yield f"{names[0]}Fields"


def enum_values(named: NamedType) -> list[str]:
    """Each string of an enum, once."""
    values = sequence(named.shape.keywords["enum"])
    return list(dict.fromkeys(each for each in values if isinstance(each, str)))


def enum_words(named: NamedType) -> dict[str, list[Words]]:
    """For each string of an enum, the words that may name it, in the order in which they choose."""
    return {
        value: [words or ("Value" if value else "Empty",) for words in spellings(value)]
        for value in plainest_first(enum_values(named))
    }


def summary(named: NamedType) -> str:
    """What follows "is" in the comment of a type that has no description of its own."""
    if named.copy:
        return f"this API's copy of Kubernetes' {named.copy.type.name}."
    owner, name, is_element = named.holders[0]
    others = len({each[:2] for each in named.holders}) - 1
    more = f", and of {others} more field{'s' * (others > 1)}" if others else ""
    return f"the type of {'an item in ' * is_element}{name} in {owner.name}{more}."


def folder_names(groups: Collection[str], reserved: Collection[str]) -> dict[str, str]:
    """For each group, as many of its first labels as tell it from the others."""
    firsts, taken = Counter(group.partition(".")[0] for group in groups), set(reserved)
    folders = {}
    for group in sorted(groups):
        labels = group.replace("-", "_").split(".")
        start = 1 + (firsts[group.partition(".")[0]] > 1)
        names = ["_".join(labels[:count])[:100] for count in range(start, len(labels) + 2)]
        folders[group] = claim((f"api_{x}" if x[0].isdigit() else x for x in names), taken, "_")
    return folders
