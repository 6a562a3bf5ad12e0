"""What runs in an arena. What users can do with it is in `api`."""
