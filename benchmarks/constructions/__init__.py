"""How well a parser finds each kind of gap."""
