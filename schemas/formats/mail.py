"""One mail address as Go's `net/mail` takes it: bare, with a display name, or a group of one."""

import re

from schemas.formats.network import is_ip

_ATOM_SIGN = r"(?:[-A-Za-z0-9!#$%&'*+/=?^_`{|}~]|[^\x00-\x7f])"
_DOTTED = rf"{_ATOM_SIGN}++(?:\.{_ATOM_SIGN}++)*+"
_QUOTED_SIGN = r'(?:[^"\\\x00-\x08\n-\x1f\x7f]|\\[^\x00-\x08\n-\x1f\x7f])'
_GAP = r"[ \t]*+"
_ADDRESS = rf'{_GAP}(?:{_DOTTED}|"{_QUOTED_SIGN}++")@{_GAP}(?:{_DOTTED}|\[([^\[\]]*+)\])'
_COMMENTS = rf"{_GAP}(?:\((?:[^()\\]|\\.|\([^()]*+\))*+\){_GAP})*+"
_PHRASE = rf'(?:{_GAP}(?:(?:{_ATOM_SIGN}|\.)++|"{_QUOTED_SIGN}*+"){_COMMENTS})++'
_MAILBOX = rf"(?:{_ADDRESS}|(?:{_PHRASE})?{_GAP}<{_ADDRESS}>){_COMMENTS}"
_WHOLE = f"{_MAILBOX}|{_PHRASE}:{_MAILBOX};{_COMMENTS}"


def is_email(text: str) -> bool:
    found = re.fullmatch(_WHOLE, text)
    return found is not None and all(is_ip(each) for each in found.groups() if each is not None)
