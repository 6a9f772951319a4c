"""The table's entry for a name, corrected where the list of real names says that it is not there."""

import functools
from typing import Optional

from compat_io import legacy_names
from compat_io.legacy_names import NOT_COVERED, Entry, inventory

#: What ``Entry.missing`` says of a name that TensorFlow 1 had, and of one that it never had.
REMOVED, NEVER = "removed", "never"


def absence(name: str) -> Optional[inventory.Absence]:
    """Returns which part of ``name``, such as ``tf.a.b``, the drop-in lacks; None if it lacks none."""
    return inventory.absence(name[len("tf.") :])


@functools.lru_cache(maxsize=4096)
def lookup(name: str) -> Entry:
    entry = legacy_names.lookup(name)
    absent = absence(entry.name)
    if absent is None or absent.path in legacy_names.INDEX:  # A row of its own says more.
        return entry
    listed = inventory.load()
    advice = entry.use if entry.status == NOT_COVERED else ""
    if absent.last_in is None:
        releases = ", ".join(listed.old[:-1]) + " or " + listed.old[-1]
        why = f"`tf.{absent.path}` does not exist, and never did in TensorFlow {releases}"
        use = _what_was_meant(absent) or advice or "check the spelling, and which release the code is for"
        return Entry(entry.name, NOT_COVERED, why, use, missing=NEVER)
    if advice and not any(row.fallback for row, _ in legacy_names.rows_over(absent.path)[:1]):
        return entry  # its row says where it went
    why = f"`tf.{absent.path}` was in TensorFlow {absent.last_in}, but the drop-in on {listed.newest} lacks it"
    home = inventory.new_home(absent)
    use = advice or (f"perhaps `tf.{home}`" if home else f"a copy of its code from TensorFlow {absent.last_in}")
    return Entry(entry.name, NOT_COVERED, why, use, missing=REMOVED)


def _what_was_meant(absent: inventory.Absence) -> str:
    if absent.name in inventory.load().has.get(inventory.join("compat.v2", absent.module), "").split():
        return f"`tf.compat.v2.{absent.path}`, if this is TensorFlow 2 code"
    near = inventory.near_name(absent)
    return f"perhaps `tf.{near}`" if near else ""
