"""What is known of an expression before it runs: its types and its greatest cost."""
