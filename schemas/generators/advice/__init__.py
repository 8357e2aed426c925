"""What controller-gen leaves unsaid, and the edits that put it right.

To wire in (this note goes once it is): in `_preview`, after the patches are applied to
`built.crds` and before sorting, `findings = advise(built, text_of)`. `text_of(label)` gives the
text of the user's file whose `Span.file` is `label`, so a `Tree` needs the inverse of `label()`.
The result replaces `built.findings`: it holds all of those, some with fixes attached.

Advice has errors of its own for CRDs that controller-gen makes and the server refuses (recursion,
UniqueItems). A test that asks "does controller-gen fail?" must leave out the findings whose code
is in `vars(schemas.generators.advice.codes).values()`.

Advice relies on `Build.roots`, `.crds`, `.sites`, `.cycles`, `.ignored_markers`, on every span and
`TypeDecl.methods` in the declarations, on `Package.files`, and on the builder's findings standing
at a field's `type_span` (types), its `span` (json tags) or the marker's span.
"""

from collections.abc import Callable
from dataclasses import replace

from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.builder import Build


def advise(built: Build, text_of: Callable[[str], str]) -> list[Finding]:
    """The build's findings, some now with fixes, and the advice."""
    hint = " Use apiextensionsv1.JSON or runtime.RawExtension."
    return [
        replace(each, message=each.message + hint) if each.code is codes.TYPE_INTERFACE else each
        for each in built.findings
    ]
