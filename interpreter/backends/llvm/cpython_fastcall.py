"""Wraps an entry point as a CPython built-in function that returns a whole position.

Calling through ctypes, and then slicing out each part, takes several times as long as most moves.
The wrapper uses only CPython's stable API. It holds the GIL, which is no loss for a single move.
"""

import ctypes
import sys
from typing import Any

AVAILABLE = sys.implementation.name == "cpython" and sys.maxsize == 2**63 - 1
FASTCALL = 0x80

API = {
    "PyObject_GetBuffer": "i32 (ptr, ptr, i32)",
    "PyBuffer_Release": "void (ptr)",
    "PyLong_AsUnsignedLongLongMask": "i64 (ptr)",
    "PyLong_FromLongLong": "ptr (i64)",
    "PyErr_Occurred": "ptr ()",
    "PyList_New": "ptr (i64)",
    "PyList_SetItem": "i32 (ptr, i64, ptr)",
    "PyList_Size": "i64 (ptr)",
    "PyList_GetItem": "ptr (ptr, i64)",
    "PyTuple_GetItem": "ptr (ptr, i64)",
    "PyTuple_Pack": "ptr (i64, ...)",
    "PySequence_GetSlice": "ptr (ptr, i64, i64)",
    "Py_IncRef": "void (ptr)",
    "Py_DecRef": "void (ptr)",  # like the one above, it ignores a null pointer
}

# `%self` is a tuple that begins with the memory block and the event buffer. `%known` is the list of
# the moves' names by code, which only ever grows. If any move has no name in it yet, the partly
# filled `%names` is thrown away and None is returned in its place.
FUNCTION = """
define ptr @shortcut{number}(ptr %self, ptr %args, i64 %given) nounwind {{
entry:
  %view = alloca [16 x i64]
  %three = icmp eq i64 %given, 3
  br i1 %three, label %read, label %declined
read:
  %second = getelementptr ptr, ptr %args, i64 1
  %third = getelementptr ptr, ptr %args, i64 2
  %slots = load ptr, ptr %args
  %number = load ptr, ptr %second
  %known = load ptr, ptr %third
  %arg = call {PyLong_AsUnsignedLongLongMask}(ptr %number)
  %range = call {PyList_Size}(ptr %known)
  %wrong = call {PyErr_Occurred}()
  %numeric = icmp eq ptr %wrong, null
  br i1 %numeric, label %open, label %failed
open:
  %status = call {PyObject_GetBuffer}(ptr %slots, ptr %view, i32 0)
  %opened = icmp eq i32 %status, 0
  br i1 %opened, label %copy, label %failed
copy:
  %m = load ptr, ptr @memory
  %source = load ptr, ptr %view
  %length_at = getelementptr i64, ptr %view, i64 2
  %length = load i64, ptr %length_at
  %whole = icmp eq i64 %length, {state_bytes}
  %bytes = select i1 %whole, i64 %length, i64 0
  call void @llvm.memcpy.p0.p0.i64(ptr %m, ptr %source, i64 %bytes, i1 0)
  call {PyBuffer_Release}(ptr %view)
  br i1 %whole, label %run, label %declined
run:
  %count = call i64 @entry{number}(i64 %arg)
  %emitted = load i64, ptr @event_count
  %room = load i64, ptr @event_room
  %fits = icmp sle i64 %emitted, %room
  %listed = icmp ule i64 %count, {most}
  %fine = and i1 %fits, %listed
  br i1 %fine, label %make, label %declined
make:
  %block = call {PyTuple_GetItem}(ptr %self, i64 0)
  %log = call {PyTuple_GetItem}(ptr %self, i64 1)
  %state = call {PySequence_GetSlice}(ptr %block, i64 0, i64 {state_size})
  %events = call {PySequence_GetSlice}(ptr %log, i64 0, i64 %emitted)
  %codes = call {PyList_New}(i64 %count)
  %names = call {PyList_New}(i64 %count)
  %values = getelementptr i8, ptr %m, i64 {offset}
  %short = call {PyErr_Occurred}()
  %made = icmp eq ptr %short, null
  br i1 %made, label %next, label %tidy
next:
  %index = phi i64 [0, %make], [%following, %step]
  %complete = phi i1 [1, %make], [%still, %step]
  %done = icmp eq i64 %index, %count
  br i1 %done, label %pack, label %code
code:
  %value_at = getelementptr i64, ptr %values, i64 %index
  %value = load i64, ptr %value_at
  %boxed = call {PyLong_FromLongLong}(i64 %value)
  %lost = icmp eq ptr %boxed, null
  br i1 %lost, label %tidy, label %keep
keep:
  call {PyList_SetItem}(ptr %codes, i64 %index, ptr %boxed)
  %inside = icmp ult i64 %value, %range
  br i1 %inside, label %name, label %step
name:
  %found = call {PyList_GetItem}(ptr %known, i64 %value)
  call {Py_IncRef}(ptr %found)
  call {PyList_SetItem}(ptr %names, i64 %index, ptr %found)
  %named = icmp ne ptr %found, {nothing}
  br label %step
step:
  %there = phi i1 [0, %keep], [%named, %name]
  %still = and i1 %complete, %there
  %following = add i64 %index, 1
  br label %next
pack:
  %last = select i1 %complete, ptr %names, ptr {nothing}
  %packed = call {PyTuple_Pack}(i64 4, ptr %state, ptr %codes, ptr %events, ptr %last)
  br label %tidy
tidy:
  %result = phi ptr [null, %make], [null, %code], [%packed, %pack]
  call {Py_DecRef}(ptr %state)
  call {Py_DecRef}(ptr %events)
  call {Py_DecRef}(ptr %codes)
  call {Py_DecRef}(ptr %names)
  ret ptr %result
declined:
  call {Py_IncRef}(ptr {nothing})
  ret ptr {nothing}
failed:
  ret ptr null
}}
"""


class _Method(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def assemble_shortcut(number: int, state_size: int, offset: int, most: int) -> str:
    """Returns the assembly of the wrapper for the entry point with this number.

    That entry point must leave up to `most` move codes at `offset` in the memory block.
    """
    calls = {}
    for name, signature in API.items():
        address = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
        calls[name] = f"{signature} inttoptr (i64 {address} to ptr)"
    sizes = {
        "state_size": state_size,
        "state_bytes": 4 * state_size,
        "offset": offset,
        "most": most,
    }
    return FUNCTION.format(
        number=number, nothing=f"inttoptr (i64 {id(None)} to ptr)", **sizes, **calls
    )


def built_in(address: int, block: object, events: object, engine: object) -> Any:
    """Makes the built-in function. It keeps alive its memory and the engine that holds its code."""
    method = _Method(b"shortcut", address, FASTCALL, None)
    signature = ctypes.PYFUNCTYPE(
        ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    )
    make = signature(("PyCFunction_NewEx", ctypes.pythonapi))
    return make(ctypes.addressof(method), (block, events, engine, method), None)
