"""The review of a whole project: its models, CRDs and samples, and what it breaks of a base.

`layout` says what each file is, `examining` runs the other jobs on them, `reviewing` keeps what is
new and wanted, and `fixing` applies the safe fixes.
"""
