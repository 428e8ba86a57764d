"""Saved files with one thing wrong, for the loaders' fuzzer."""

import copy
import io
import json
import random
import zipfile
from functools import reduce
from operator import getitem

import numpy as np

NAN, INF = float("nan"), float("inf")
VALUES = [None, True, 0, -1, 2, 9_999, 2**31, 2**62, 10**400, 0.5, 1e308, NAN, -INF]
VALUES += ["", "\ud800\x1b[2J", "os.system", [], {}, [[]], ["a", 10**10], [10**12, 0], {"a": {}}]
DTYPES = ["|b1", "|u1", "<u4", "<i8", "<f4", "<f8", "|O"]


def unpack(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(members.pop("header.json")), members


def pack(header, members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, member in {"header.json": json.dumps(header), **members}.items():
            archive.writestr(name, member)
    return data.getvalue()


def with_value(data, place, value):
    """The file with a value of its header replaced or, for Ellipsis, removed."""
    header, members = unpack(data)
    parent = reduce(getitem, place[:-1], header)
    if value is ...:
        del parent[place[-1]]
    else:
        parent[place[-1]] = copy.deepcopy(value)
    return pack(header, members)


def with_array(data, name, change):
    """A well-formed file in which one array is changed or, if `change` gives None, removed."""
    header, members = unpack(data)
    dtype, shape = header["arrays"].pop(name)
    with np.errstate(all="ignore"):
        array = change(np.frombuffer(members.pop(name), dtype).reshape(shape))
    if array is not None:
        header["arrays"][name], members[name] = [array.dtype.str, array.shape], array.tobytes()
    return pack(header, members)


def with_damage(data, seed):
    """The file cut short, or with bytes overwritten; half the time in the zip's directory."""
    draw = random.Random(seed)
    at = draw.randrange(data.index(b"PK\x01\x02") if seed % 2 else 0, len(data))
    noise = draw.choice([b"\xff" * 4, b"\0" * 4, draw.randbytes(1), draw.randbytes(8)])
    return data[:at] if seed % 10 == 0 else data[:at] + noise + data[at + len(noise) :]


def places(value, place=()):
    """Every place in a JSON value; of a list of plain values, only its first two."""
    if isinstance(value, list):
        value = dict(enumerate(value if value and isinstance(value[0], dict) else value[:2]))
    for key, item in value.items() if isinstance(value, dict) else ():
        yield (*place, key)
        yield from places(item, (*place, key))


def filled(value, where):
    def change(array):
        array = array.copy()
        array.reshape(-1)[where] = value
        return array

    return change


def array_changes(dtype):
    changes = {
        "removed": lambda array: None,
        "empty": lambda array: array[:0],
        "shorter": lambda array: array[:-1],
        "twice": lambda array: np.concatenate([array, array]),
        "reversed": lambda array: array[::-1],
        "a column": lambda array: array.reshape(-1, 1),
        "one number": lambda array: np.ones((), array.dtype),
    }
    for other in DTYPES[:-1]:
        changes[f"as {other}"] = lambda array, other=other: array.astype(other)
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        values = [NAN, INF, -1, limits.max, limits.smallest_subnormal, 1e-6, 1e6, 1e12]
    else:
        limits = np.iinfo(np.uint8 if dtype.kind == "b" else dtype)
        values = {1, 200, limits.min, limits.max, min(limits.max, 10**9)}
    for value in [0, *values]:
        changes[f"all {value}"] = filled(value, slice(None))
        changes[f"first {value}"] = filled(value, slice(1))
        changes[f"last {value}"] = filled(value, slice(-1, None))
    return changes


def mutations(data, strings):
    """(description, function, arguments) for each way to spoil the file."""
    header, _ = unpack(data)
    for seed in range(200):
        yield f"damage {seed}", with_damage, (seed,)
    for place in places(header):
        if place[0] != "arrays" or len(place) == 1 or place[1] == next(iter(header["arrays"])):
            for value in [..., *VALUES, *strings]:
                yield f"{place} = {ascii(value)[:40]}", with_value, (place, value)
    for name, (dtype, _) in header["arrays"].items():
        for label, change in array_changes(np.dtype(dtype)).items():
            yield f"{name} {label}", with_array, (name, change)
