"""How `serve` shares its threads, processes and connections among clients."""
