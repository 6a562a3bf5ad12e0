"""The reward at the end of stage one. Needs a C compiler, to build endgame.c."""

import ctypes
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

# Winning is what counts. A little for the margin makes the reward less noisy.
REWARD_FOR_5_TO_8_TRICKS = np.array([-1, -0.8, 0.8, 1], dtype=np.float32)


def leader_reward(tables):
    return REWARD_FOR_5_TO_8_TRICKS[leader_tricks(tables.leader, tables.follower) - 5]


def leader_tricks(leader, follower):
    tricks = np.empty(leader.shape[1], dtype=np.int16)
    arrays = [np.ascontiguousarray(leader), np.ascontiguousarray(follower), tricks]
    _library().leader_tricks(len(tricks), *(array.ctypes for array in arrays))
    return tricks


@cache
def _library():
    source = Path(__file__).with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "endgame.so")
        compiler = os.environ.get("CC", "cc")
        subprocess.run([compiler, "-O3", "-shared", "-fPIC", "-o", built, source], check=True)
        return ctypes.CDLL(str(built))
