"""What the API server accepts in a CRD, and people regret.

Each module of `rules` is one rule. `check` runs them on CRDs, and `preview` on the CRDs that it
makes from Go or Python. To add one, add a module there that has:

- `CODE`, the finding's name, severity and reason;
- `check(version)`, which is given a `CrdVersion` and yields `LintProblem`s;
- `IS_STYLE = True`, if it is a matter of style, which only `preview` reports.
"""
