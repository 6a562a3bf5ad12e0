"""The files of a course: rosters, hand-ins and marks. It talks to no arena."""
