"""Stands for the folder of the bot that this process runs, which the loader names in a variable.

So any process that the bot starts can import its functions by name, as a process pool must.
"""

from gwhist._internal.loader import adopt_folder as _adopt_folder

_adopt_folder(globals())
