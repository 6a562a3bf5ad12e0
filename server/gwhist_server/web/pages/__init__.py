"""The site's routes."""
