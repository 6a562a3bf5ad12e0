"""A filter for the system calls that would get round the sandbox's limits.

It is written out here, because libseccomp's binding needs a library that pip does not install.
"""

import errno
import platform
import struct

# Each call's number on x86-64 and on 64-bit Arm.
_DENIED = {
    # Moving on to the opponent's core.
    "sched_setaffinity": (203, 122),
    # Holding memory that belongs to no process, and so is in nobody's count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mount": (165, 40),
    "fsopen": (430, 430),
    # Kernel features that outlive a match, or that no card player needs.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "perf_event_open": (298, 241),
}
_MMAP = (9, 222)
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET, _FOURTH_ARGUMENT_OFFSET = 0, 4, 40
_SHARED_AND_ANONYMOUS = 0x21
_FIRST_X32_CALL = 0x40000000
_ALLOW = 0x7FFF0000
# Libraries take "no such call" as a cue to fall back on something plainer.
_DENY = 0x00050000 | errno.ENOSYS


def filter_program() -> bytes:
    """Classic BPF for bubblewrap's --seccomp. Empty on a processor that is not known here."""
    if platform.machine() not in _MACHINES:
        return b""
    column, architecture = _MACHINES[platform.machine()]
    deny = (_RETURN, 0, 0, _DENY)
    # Each instruction: operation, how many to skip if true, how many if false, operand.
    program = [(_LOAD, 0, 0, _ARCHITECTURE_OFFSET), (_JUMP_IF_EQUAL, 1, 0, architecture), deny]
    program += [(_LOAD, 0, 0, _NUMBER_OFFSET), (_JUMP_IF_AT_LEAST, 0, 1, _FIRST_X32_CALL), deny]
    for numbers in _DENIED.values():
        program += [(_JUMP_IF_EQUAL, 0, 1, numbers[column]), deny]
    # Such a mapping keeps its pages after they have left every process's count.
    program += [(_JUMP_IF_EQUAL, 0, 4, _MMAP[column]), (_LOAD, 0, 0, _FOURTH_ARGUMENT_OFFSET)]
    program += [(_AND, 0, 0, _SHARED_AND_ANONYMOUS), (_JUMP_IF_EQUAL, 0, 1, _SHARED_AND_ANONYMOUS)]
    program.append(deny)
    program.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in program)
