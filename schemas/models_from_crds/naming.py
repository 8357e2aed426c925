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
from schemas.words import counted

# Alone, these say nothing of a type.
_VAGUE = re.compile(
    r"(Add|Allow|Args|Config|Configuration|Data|Default|Defaults|Entry|Exclude|From|Include|Info"
    r"|Item|Key|Kind|Match|Metadata|Mode|Name|Object|Options|Parameters|Policy|Ref|Reference|Remove|Set"
    r"|Settings|Spec|State|Status|Template|To|Type|Values?|When|[0-9].*)"
)
# The share of a type's fields whose names must end alike for that ending to name it.
_MOST = 0.8
_MOST_ANCESTORS = 5
_LINKS = ("And", "For", "From", "In", "Of", "On", "Or", "To", "With")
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
        of_kinds = [each for each in named.holders if each.owner in kinds]
        counts = Counter(each.field for each in named.holders)
        holder = max(of_kinds or named.holders, key=lambda each: counts[each.field])
        if of_kinds and holder.field in ("spec", "status"):
            shared = _common_ending([kinds[each.owner] for each in of_kinds])
            return ((*(shared or ("Common",)), holder.field.title()),)
        above = lineage(holder.owner)
        return (_stated_words(named) or _field_words(named, holder), *above)

    def candidates(named: NamedType) -> Iterator[str]:
        # What HTTPHeaderMatch and GRPCHeaderMatch both have belongs to a HeaderMatch.
        owners = {lineage(each.owner)[0] for each in named.holders}
        family = _common_ending([*owners]) if len(owners) > 1 else ()
        return _candidates(named, lineage(named), family)

    wanted = {each: [*dict.fromkeys(candidates(each))] for each in types}
    # Those who have nothing to add to their words choose first, and then the most used.
    types.sort(key=lambda each: (len(lineage(each)) > 1, not each.copy, -len(each.holders)))
    rivals = Counter((wanted[each][0], len(each.holders)) for each in types)
    for each in types:
        first, *others = wanted[each]
        # Where two have an equal claim to a name, it would mislead on either.
        is_disputed = others and rivals[first, len(each.holders)] > 1
        each.name = claim([*others, first] if is_disputed else wanted[each], taken)
    return taken


def _common_ending(names: list[Words]) -> Words:
    """Issuer and ClusterIssuer share an IssuerSpec."""
    endings = (names[0][start:] for start in range(len(names[0])))
    return next((x for x in endings if all(each[-len(x) :] == x for each in names)), ())


def _stated_words(named: NamedType) -> Words:
    """The name that Kubernetes, or the type's description, gives it."""
    if named.copy:
        return words_of(named.copy.type.name)
    found = _NAMED_IN_DESCRIPTION.match(named.description or "")
    return words_of(found[1]) if found else ()


def _field_words(named: NamedType, usual: Holder) -> Words:
    """Its field's name. Of several, their ending: livenessProbe and readinessProbe are a Probe."""

    def spelt(holder: Holder) -> Words:
        words = words_of(holder.field) or ("Value",)
        return singular(words) if holder.is_element else words

    words, every, shape = spelt(usual), Counter(map(spelt, named.holders)), named.shape
    if shape.form == "struct" and not shape.fields and len(every) > 1:
        return ("Empty",)
    for ending in (words[at:] for at, word in enumerate(words) if word not in _LINKS):
        sharing = sum(count for each, count in every.items() if each[-len(ending) :] == ending)
        if sharing >= _MOST * len(named.holders):
            words = ending
            break
    else:
        if every[words] <= len(named.holders) / 2:
            words = _neutral_words(named) or words
    return (*words, shape.form.title()) if shape.element else words


def _neutral_words(named: NamedType) -> Words:
    """For a type of unlike fields, on most of which the name of one would mislead."""
    shape = named.shape
    if {"key", "name"} <= shape.fields.keys() <= {"key", "name", "namespace", "optional"}:
        return ("Key", "Selector")
    names = [words_of(name) or ("Value",) for name in shape.fields]
    are_structs = all(use.shape.form == "struct" for use in shape.fields.values())
    is_choice = "oneOf" in shape.keywords or (are_structs and not shape.required)
    if len(names) == 1 and len({each.field for each in named.holders}) > 2:
        return (*names[0], "Holder")
    if len(names) == 2 or (len(names) == 3 and is_choice):
        return tuple(x for each in names for x in ("Or" if is_choice else "And", *each))[1:]
    owners = {each.owner for each in named.holders}
    # The permitted and the excluded of NameConstraints are each a NameConstraintsEntry.
    is_all = len(owners) == 1 and len(owners.pop().shape.fields) == len(named.holders)
    return ("Entry",) if is_all else ()


def _candidates(named: NamedType, lineage: tuple[Words, ...], family: Words) -> Iterator[str]:
    """`family` is what the names of its owners have in common, if it has several."""
    own, *ancestors = lineage
    if not ancestors:
        yield from ("".join(own) + ending for ending in ("", "Fields", "Object"))
        return
    # What a CertificateSpec holds is the certificate's.
    implied = ("Spec", "Status") if own[1:] and own[-1] == "Status" else ("Spec",)
    above = [each[:-1] if each[1:] and each[-1] in implied else each for each in ancestors]
    above = [x for x in above[:-1] if x != ("Spec",) and x[0][0].isalpha()] + above[-1:]
    # The type of a route's match is a RouteMatchType, and not a MatchType or a RouteType.
    depth = next((n for n, each in enumerate(above, 1) if not _is_vague(each)), len(above))
    near, far = (*above[:depth][-1:], *above[: depth - 1][:1]), above[depth:]
    is_one_word = len(own) == 1 and not _stated_words(named)
    needs_parent = _is_vague(own) or (is_one_word and named.shape.form == "enum")
    is_telling = family not in ((), ("Spec",)) and family[0][0].isalpha()
    is_telling &= _is_vague(own) or not _is_vague(family)
    choices: list[tuple[Words, ...]] = [(family,), near] if is_telling else [near]
    if not (needs_parent or (is_one_word and len({each.owner for each in named.holders}) == 1)):
        choices.insert(0, ())
    if not (needs_parent or is_one_word):
        choices += [(each,) for each in far if not _is_vague(each)]
    choices += [(each, *near) for each in far]
    choices += [(each, far[0], *near) for each in far[1:]]
    yield from ("".join(reduce(joined, (*each, own))) for each in choices)
    # The kafka of a KafkaSpec can only be a KafkaSpecKafka.
    for start in range(1, min(len(ancestors), _MOST_ANCESTORS) + 1):
        if ancestors[start - 1][0][0].isalpha():
            yield "".join(word for each in (*reversed(ancestors[:start]), own) for word in each)


def _is_vague(words: Words) -> bool:
    return _VAGUE.fullmatch("".join(words)) is not None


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
    """What follows its name in the comment of a type that has no description of its own."""
    if named.copy:
        return f"copies Kubernetes' {named.copy.type.name}, as this API has it."
    owner, name, is_element = named.holders[0]
    others = len({each[:2] for each in named.holders}) - 1
    more = f" and {counted(others, 'other field')}" if others else ""
    verb = "lists the choices for" if named.shape.form == "enum" else "describes"
    return f"{verb} {'an item of ' * is_element}{owner.name}.{name}{more}."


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
