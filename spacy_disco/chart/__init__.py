"""Trees as labelled spans over an order, and CKY to choose among them."""
