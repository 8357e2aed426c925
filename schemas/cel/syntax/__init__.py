"""From the text of an expression to a tree, with macros expanded."""
