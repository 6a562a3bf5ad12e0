"""Reading and writing the files that people save: TOML, CSV and text."""
