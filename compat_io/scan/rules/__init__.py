"""The rules that sort uses, one a file.

A rule's ``check(node, context)`` gives the table's entry for a use at that node, or None. The first to answer wins.
"""

from compat_io.scan.rules import (
    dataset_method,
    dotted_name,
    hub_module,
    imported_name,
    plain_gather,
    positional_arguments,
    removed_argument,
    removed_method,
    removed_name,
    repeated_shuffle,
    standalone_keras,
    tensor_equality,
)

RULES = (
    positional_arguments,
    plain_gather,
    dotted_name,
    imported_name,
    dataset_method,
    repeated_shuffle,
    tensor_equality,
    standalone_keras,
    hub_module,
    removed_name,
    removed_argument,
    removed_method,
)
