"""What a solve leaves behind: its folder, its curve and its plots."""
