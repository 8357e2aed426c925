"""What goes wrong with each holder of free-form data."""

from schemas.extensions import EMBEDDED, PRESERVE
from schemas.findings import Code
from schemas.generators import codes as builder_codes
from schemas.generators.advice import codes, go_types
from schemas.generators.advice.deep_copy import DeepCopy
from schemas.generators.advice.free_form_fields import FreeFormField, Holder, find_free_form
from schemas.generators.advice.keywords import keeps_nothing
from schemas.generators.advice.review import Review
from schemas.generators.declarations import Named, Struct

_NO_SCHEMA = (builder_codes.TYPE_INTERFACE, builder_codes.TYPE_UNSUPPORTED)
_COPY_FAILS_TOO = " Deep-copy generation fails on it too."


def check_free_form(review: Review) -> None:
    copying = DeepCopy(review)
    for group in find_free_form(review):
        # Most source has none, and a cold command pays for each module that it loads.
        from schemas.generators.advice.free_form_fixes import free_form_fixes

        written = group[0].written
        holders = [written, *(each.use for each in group)]
        if group[0].holder is Holder.WRAPPER:
            holders += review.fields_of(written.owner.type)
        copy_fails = any(map(copying.fault, holders))
        spans = [span for use in holders for span in (use.type_span, use.declaration.span)]
        if errors := review.build_findings(_NO_SCHEMA, *spans):
            addition = _COPY_FAILS_TOO if copy_fails else ""
            if any(
                m.definition.keyword == PRESERVE for use in holders for m in review.markers(use)
            ):
                addition += " PreserveUnknownFields does not stop it from looking at the type."
            if any(use.is_inline and use.field and not use.field.embedded for use in holders):
                addition += " Nor can encoding/json inline the field, so its data would be lost."
            fixes = free_form_fixes(review, group)
            for error in errors:
                review.attach(error, addition.strip(), fixes)
        elif fault := next(filter(None, (_fault(review, e, copy_fails) for e in group)), None):
            code, message, path = fault
            fixes, span = free_form_fixes(review, group), written.type_span
            review.report(code, message, span, path, fixes)
            # From 0.23, controller-gen stumbles over json.RawMessage itself.
            for error in review.build_findings([builder_codes.TYPE_CONFLICT], *spans):
                if span and (error.file, error.line) == (span.file, span.line):
                    review.attach(error, "The fixes offered on this line mend it.", ())
                else:
                    review.attach(error, "", fixes)
        else:
            continue
        review.reported_uses.update(holders)


def _fault(review: Review, field: FreeFormField, copy_fails: bool) -> tuple[Code, str, str] | None:
    written, position, leaf = field.written, field.position, field.leaf
    schema, path = position.schema or {}, position.path or "."
    also = _COPY_FAILS_TOO if copy_fails else ""
    if field.holder is Holder.WRAPPER and isinstance(leaf, Struct):
        name = leaf.fields[0].name
        message = (
            f"encoding/json cannot inline {written}.{name}. It looks for a key named {name}, so "
            f'the controller reads nothing at {path} and writes back {{"{name}": null}}.{also}'
        )
        return codes.INLINE_MISMATCH, message, path
    if field.holder is Holder.REDEFINED and isinstance(leaf, Named):
        message = (
            f"{written} is defined from {leaf.name}, and does not inherit its JSON methods. The "
            f"controller cannot read the data at {path}, and does not write it back.{also}"
        )
        return codes.JSON_METHODS_LOST, message, path
    if field.holder is Holder.RAW_MESSAGE and schema.get("type") == "string":
        message = (
            f"{written} uses json.RawMessage, whose schema is a base64 string, so the server "
            f"refuses an object or a list at {path}."
        )
        if PRESERVE in (field.use.schema or ()):
            message += " PreserveUnknownFields does not change the type."
        return codes.RAW_MESSAGE, message, path
    if leaf == go_types.UNSTRUCTURED and schema.get("type") == "object":
        return _unstructured_fault(field)
    if copy_fails:
        message = (
            f"{written} holds an interface, so deep-copy generation (controller-gen object) fails"
            f"{'' if field.use.schema is None else ', though the CRD is made'}."
        )
        return codes.DEEP_COPY_FAILS, message, field.use.path or path
    return None


def _unstructured_fault(field: FreeFormField) -> tuple[Code, str, str] | None:
    position = field.position
    schema, path = position.schema or {}, position.path or "."
    if keeps_nothing(schema) and (EMBEDDED in schema or not position.in_preserving_list):
        outcome = "refuses the CRD" if EMBEDDED in schema else f"stores {path} as {{}}"
        message = (
            f"{field.written} uses Unstructured, whose schema is an object with no fields, so the "
            f"server {outcome}."
        )
        return codes.SCHEMA_REFUSED if EMBEDDED in schema else codes.CONTENT_PRUNED, message, path
    if EMBEDDED not in schema and EMBEDDED not in (field.use.schema or ()):
        message = (
            f"{path} is kept, but the server does not check that it has a kind. One object without "
            "a kind stops the controller from listing any."
        )
        return codes.NOT_EMBEDDED, message, path
    return None
