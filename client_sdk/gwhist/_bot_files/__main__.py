"""Becomes the bot's main file. Under this name, multiprocessing does not run it a second time."""

from gwhist._internal.loader import run_main_file as _run_main_file

_run_main_file(globals())
