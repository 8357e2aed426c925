"""Seeded damage to good input. FUZZ_SCALE multiplies the rounds, and FUZZ_SEED picks others."""

import copy
import os
import random
import re

from schemas.findings import InputError

SCALE = int(os.environ.get("FUZZ_SCALE", 1))
SEED = int(os.environ.get("FUZZ_SEED", 0))

PIECES = [
    *"{}[]()<>,.:;=-+*/\\&|!?%@#$^~`'\" \t\n\r0\0\x1b\x85\xa0é\u202e\u2028\ufeff²٣\U0001f600",
    *("{{", "}}", "---\n", "...\n", "- ", ": ", "? ", "<<: ", "&a ", "*a", "|-\n", ">\n", '"""'),
    *("!!int ", "!!float ", "!!binary ", "!!null ", "!x ", "%YAML 1.1\n", "null", "true", "-0"),
    *("1e999", ".nan", "0x", "0o8", "9" * 20, "9" * 5000, "-9223372036854775808", "1_", "1u"),
    *("\\u0000", "\\ud800", "\\U00110000", "\\x", "\\400", "(" * 300, "[" * 300, "{" * 300),
]
VALUES = [
    *(None, True, False, 0, -1, 1.5, 1e308, 2**63, -(2**63), 2**64 - 1),
    *("", " ", "a", ".", "#", "/", "[]", "{}", "a.b", "(", "\0", "\n", "é" * 300, "0", "{{ a }}"),
    *("object", "array", "string", "integer", "map", "set", "atomic", "merge", "replace", "delete"),
    *([], [None], [[]], [""], [0], [{}], ["a", "a"], [{"name": "a"}, {"name": "a"}], [1, "a", {}]),
    *({}, {"": ""}, {"a": None}, {"$ref": "#"}, {"$patch": "delete"}, {"type": "array"}),
]
KEYS = [
    *("", "a", "$ref", "$patch", "$retainKeys", "$setElementOrder/ports", "name", "items", "type"),
    *("properties", "additionalProperties", "allOf", "anyOf", "oneOf", "not", "required", "enum"),
    *("default", "nullable", "pattern", "format", "minimum", "maxLength", "minItems", "multipleOf"),
    *("metadata", "annotations", "labels", "managedFields", "status", "namespace", "description"),
    *("x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type"),
    *("x-kubernetes-patch-strategy", "x-kubernetes-patch-merge-key", "x-kubernetes-validations"),
    *("x-kubernetes-int-or-string", "x-kubernetes-embedded-resource"),
]
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def damaged_text(rng, texts, pieces=()):
    tokens = _TOKEN.findall(rng.choice(texts))
    for _ in range(rng.choice((1, 1, 2, 3, 6))):
        start = rng.randint(0, len(tokens))
        other = _TOKEN.findall(rng.choice(texts)) or [""]
        at = rng.randrange(len(other))
        borrowed = other[at : at + rng.choice((1, 1, 3, 10))]
        new = rng.choice(([], borrowed, [rng.choice(PIECES)], [rng.choice(pieces or PIECES)]))
        tokens[start : start + rng.choice((0, 1, 1, 4))] = new
    return "".join(tokens)


def damaged_bytes(rng, originals):
    data = bytearray(rng.choice(originals))
    for _ in range(rng.choice((1, 1, 2, 5))):
        at = rng.randrange(len(data) + 1)
        if rng.random() < 0.7:
            data[at : at + 1] = [rng.choice((0, 1, 0x7F, 0x80, 0xFF, rng.randrange(256)))]
        else:
            data[at : at + rng.choice((0, 2, 64))] = rng.randbytes(rng.choice((0, 1, 8)))
    return bytes(data)


def places(value):
    """The holder and key of each value below this one."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def damaged_value(rng, original):
    value = copy.deepcopy(original)
    for _ in range(rng.choice((1, 1, 2, 3))):
        if not (spots := list(places(value))):
            break
        (holder, key), (other, other_key) = rng.choice(spots), rng.choice(spots)
        new = copy.deepcopy(rng.choice(VALUES) if rng.random() < 0.75 else other[other_key])
        way = rng.random()
        if way < 0.15:
            del holder[key]
        elif way < 0.6:
            holder[key] = new
        elif isinstance(holder, list):
            holder.insert(key, new)
        else:
            holder[rng.choice(KEYS)] = new
    return value


def fuzz(rounds, make, use, refusal=InputError):
    """Fails on the first input that gives anything but a result or a refusal."""
    rng, results = random.Random(SEED), 0
    for _ in range(rounds * SCALE):
        given = make(rng)
        try:
            use(given)
            results += 1
        except refusal:
            pass
        except Exception as error:
            error.add_note(f"The input was {given!r}")
            raise
    assert results > rounds * SCALE / 50, "hardly any input got past the first check"
