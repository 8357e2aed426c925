"""Every field of a kind, with its markers: walked, searched and explained."""
