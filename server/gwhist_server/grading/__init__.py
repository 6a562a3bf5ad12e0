"""Assignments: what is handed in, what is played for it, and the grades that follow."""
