"""Finds what changed between two versions of an API, and what each change breaks.

`comparing.compare` takes two `Side`s and gives a `Comparison`. It pairs their kinds, walks each
pair of schemas with the checks in `keywords`, and calls a change harmless only where it can prove
that every stored object stays valid. `reports` writes the result out.
"""
