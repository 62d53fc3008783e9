"""`person`, a model of how people play, and learning which of them a rival is."""
