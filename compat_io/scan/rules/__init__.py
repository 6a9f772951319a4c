"""The rules that sort uses, one a file.

A rule's ``check(node, context)`` gives the table's entry for a use at that node, or None. The first to answer wins.
"""

from compat_io.scan.rules import (
    dataset_method,
    dotted_name,
    positional_arguments,
    removed_argument,
    removed_method,
    removed_name,
    tensor_equality,
    unused_import,
)

RULES = (
    positional_arguments,
    dotted_name,
    unused_import,
    dataset_method,
    tensor_equality,
    removed_name,
    removed_argument,
    removed_method,
)
