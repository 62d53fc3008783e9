"""`shark`, which learns its rivals during a match and plays to beat them."""
