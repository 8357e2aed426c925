"""What the API server accepts in a CRD, and people regret.

Each module of `rules` is one rule, for CRDs and for those made from Go or Python. To add one, add a
module there that has:

- `CODE`, the finding's name, severity and reason;
- `check(version)`, which is given a `CrdVersion` and yields `LintProblem`s, each with its fixes
  (`changes`) and the way to prove it (`proofs`).

The module is named after its code, behind a prefix that says where it runs (`selection`). One with
no prefix and `IS_STYLE = True` is a matter of style that `preview` reports too. One with
`VARIES_BY_RELEASE = True` is left to `check` and `preview`, which try each release.
"""
