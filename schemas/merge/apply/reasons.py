"""Why a write conflicts, and why it removes a field."""

from collections.abc import Iterable

from schemas.merge.apply.ownership import BEFORE_FIRST_APPLY, Manager


def owner_in_words(owner: Manager, writer: Manager) -> str:
    """To follow "is owned by" or "was taken from"."""
    if owner.name == BEFORE_FIRST_APPLY:
        return f"{owner.name} (which gets every field that has no owner at the first apply)"
    through = f" to {owner.subresource}" if owner.subresource else ""
    if owner.operation == "Apply":
        return f"{owner.name}'s apply{through}" if through else owner.name
    apart = " (the server counts its updates and its applies as two managers)"
    return f"{owner.name}'s update{through}{apart if owner.name == writer.name else ''}"


def removal_in_words(writer: Manager, owners: Iterable[Manager], has_default: bool) -> str:
    """`owners` had the field, or something in it, before the write."""
    others = [each for each in owners if not writer.is_same(each)]
    if writer.operation == "Update":
        names = ", ".join(dict.fromkeys(each.name for each in others if each.name != writer.name))
        why = f"{writer.name}'s update leaves it out, and an update replaces the whole object"
        return f"{why}, with what {names} owned" if names else why
    why = f"{writer.name} no longer applies it"
    if others:
        names = ", ".join(dict.fromkeys(_short(each) for each in others))
        return f"{why}, and it takes along what {names} owned inside it"
    why += ", and nobody else owns it"
    return f"{why}, so it goes back to its default" if has_default else why


def _short(owner: Manager) -> str:
    return owner.name if owner.operation == "Apply" else f"{owner.name}'s update"
