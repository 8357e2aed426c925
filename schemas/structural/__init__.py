"""The structural schema node that every feature walks, and the values that it describes."""
