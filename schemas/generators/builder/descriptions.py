"""Shortens descriptions, as controller-gen's maxDescLen does.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/desc_visitor.go
"""

import re

# The sentence terminals of Unicode that are in everyday use.
_STOPS = ".!?\u0589\u061f\u06d4\u0964\u0965\u203c\u203d\u2047-\u2049\u3002\uff01\uff0e\uff1f\uff61"
_TO_LAST_SENTENCE = f"(?s).+[{_STOPS}]"
_TO_LAST_WORD = re.compile(r".+(?=\s)", re.DOTALL)


def shorten(description: str, length: int) -> str:
    """At most `length` bytes, cut at a sentence's end, or else at a word's with an ellipsis."""
    encoded = description.encode(errors="replace")
    if length < 0 or len(encoded) <= length:
        return description
    if length == 0:
        return ""
    kept = encoded[:length].decode(errors="ignore")
    if sentences := re.match(_TO_LAST_SENTENCE, kept):
        # controller-gen keeps only the first byte of the terminal.
        return sentences[0] if sentences[0][-1].isascii() else f"{sentences[0][:-1]}\ufffd"
    if words := _TO_LAST_WORD.match(kept):
        return f"{words[0]}..."
    # Each byte of a character that was cut in two is written as a replacement character.
    return kept + "\ufffd" * (length - len(kept.encode())) + "..."
