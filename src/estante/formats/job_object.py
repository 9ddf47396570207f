"""A Windows job object, whose processes the system ends when their owner ends, however that happens.

Windows never gives an orphan a new parent, so a child cannot tell by its parent's id that it has lost it.
Other systems need none of this, and here both functions then do nothing.
"""

import os
import sys
from functools import cache

if sys.platform != "win32":

    def own_job() -> str:
        return ""

    def join(job: str, process: int) -> bool:
        return True

else:
    import ctypes
    from ctypes import c_int64, c_size_t, c_uint64
    from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, LPVOID

    _EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000
    _JOB_OBJECT_ASSIGN_PROCESS, _PROCESS_SET_QUOTA_AND_TERMINATE = 0x1, 0x101

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    for _name, _result, _arguments in (
        ("CreateJobObjectW", HANDLE, [LPVOID, LPCWSTR]),
        ("OpenJobObjectW", HANDLE, [DWORD, BOOL, LPCWSTR]),
        ("OpenProcess", HANDLE, [DWORD, BOOL, DWORD]),
        ("SetInformationJobObject", BOOL, [HANDLE, ctypes.c_int, LPVOID, DWORD]),
        ("AssignProcessToJobObject", BOOL, [HANDLE, HANDLE]),
        ("CloseHandle", BOOL, [HANDLE]),
    ):
        getattr(_kernel, _name).restype, getattr(_kernel, _name).argtypes = _result, _arguments

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the structures in it laid flat."""

        _fields_ = (
            ("time_limits", c_int64 * 2),
            ("flags", DWORD),
            ("working_set", c_size_t * 2),
            ("process_limit", DWORD),
            ("affinity", c_size_t),
            ("priority_and_scheduling", DWORD * 2),
            ("io_counters", c_uint64 * 6),
            ("memory", c_size_t * 4),
        )

    @cache
    def own_job() -> str:
        """The name of this process's job. Its one handle stays open, for the system to close."""
        name = f"estante-{os.urandom(16).hex()}"
        job, limits = _kernel.CreateJobObjectW(None, name), _Limits(flags=_KILL_ON_JOB_CLOSE)
        pointer, size = ctypes.byref(limits), ctypes.sizeof(limits)
        if not (job and _kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, pointer, size)):
            raise ctypes.WinError(ctypes.get_last_error())
        return name

    def join(job: str, process: int) -> bool:
        """Put a process in a job, unless it has ended. False if the job is gone, and so its owner too."""
        if not (opened := _kernel.OpenJobObjectW(_JOB_OBJECT_ASSIGN_PROCESS, False, job)):
            return False
        if member := _kernel.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, process):
            _kernel.AssignProcessToJobObject(opened, member)
            _kernel.CloseHandle(member)
        _kernel.CloseHandle(opened)
        return True
