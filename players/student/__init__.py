"""The student: a recurrent network that plays Liar's Dice. docs/student.md describes it."""
