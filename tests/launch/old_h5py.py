"""A program for h5py 2.10. Plain Python with that release runs it, and so must `compat-io run`."""

import os

import h5py
import numpy as np

text, octets = h5py.special_dtype(vlen=str), h5py.special_dtype(vlen=bytes)
with h5py.File("a.h5") as file:  # made, as it is missing
    file.attrs.update(version=b"2.2.4", title="caf\xe9", raw="\xe9".encode(), fixed=np.bytes_(b"ab"), rate=0.5)
    file.attrs["layer_names"] = [b"dense", b"a"]
    file.attrs.create("grid", [[b"a"], [b"bc"]], dtype=octets)
    file.attrs["nothing"] = h5py.Empty(octets)
    file.create_dataset("words", data=np.array(["\xe9", "b"], object), dtype=text)
    file.create_dataset("octets", data=np.array([b"a"], object), dtype=octets)
    file["name"] = "cat"
with h5py.File("a.h5") as file:  # opened for writing, and not emptied
    file["weights"] = [1.0, 2.0]
with h5py.File("a.h5", mode="r") as file:
    attrs = file.attrs
    assert file.mode == file["weights"].file.mode == "r"
    assert (attrs["version"], attrs["title"], attrs["raw"], attrs["fixed"]) == (b"2.2.4", "caf\xe9", b"\xc3\xa9", b"ab")
    assert attrs.get("version") == dict(attrs)["version"] == dict(attrs.items())["version"] == b"2.2.4"
    assert attrs.get("absent") is None and attrs["rate"] == 0.5 and isinstance(attrs["nothing"], h5py.Empty)
    assert list(attrs["layer_names"]) == [b"dense", b"a"] and attrs["grid"].tolist() == [[b"a"], [b"bc"]]
    assert list(file["words"].value) == ["\xe9", "b"] and list(file["octets"].value) == [b"a"]
    assert file["name"].value == "cat"
    assert file["weights"].value.tolist() == [1.0, 2.0]
with open("b.h5", "w") as other:
    other.write("no HDF5")
try:
    h5py.File("b.h5")
except OSError:
    assert os.path.getsize("b.h5") == 7
    print("done")
