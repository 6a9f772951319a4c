"""Signatures in a form that compares: without annotations, and with keyword-only arguments in no order."""

import inspect

import tensorflow as tf


def _comparable(signature):
    arguments = [(each.name, each.kind, repr(each.default)) for each in signature.parameters.values()]
    by_keyword = [argument for argument in arguments if argument[1] == inspect.Parameter.KEYWORD_ONLY]
    return [argument for argument in arguments if argument not in by_keyword] + sorted(by_keyword)


def actual(call):
    return _comparable(inspect.signature(call))


def written(arguments):
    """The signature that a text such as ``a, *, dtype=tf.uint8`` spells."""
    return actual(eval(f"lambda {arguments}: None", {"tf": tf}))
