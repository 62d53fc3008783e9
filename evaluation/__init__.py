"""The calls behind the commands: runs, exploitability, matches and plots."""
