"""A case cannot claim a name that it does not call."""

import pytest
import tensorflow

from tests.sweep import claims, table

pytestmark = [pytest.mark.once, pytest.mark.releases("1.15")]


@pytest.mark.parametrize(
    "code, called, not_called",
    [
        ("tf.image.transpose([[[1]]])", "image.transpose", "image.transpose_image"),  # one object, two spellings
        ("tf.strings.join(['a']); tf.strings.strip", "strings.join", "strings.strip"),  # reached, and not called
        ("tf.image.random_hue([[[1., 0, 0]]], .1); tf.image.adjust_hue", "image.random_hue", "image.adjust_hue"),
        ("tf.data.Dataset.range(3).take(1)", "data.Dataset.take", "data.Dataset.skip"),  # one decorator's code
        ("tf.data.Options().experimental_slack", "data.Options.experimental_slack", "data.Options.experimental_stats"),
        ("tf.data.experimental.AUTOTUNE", "data.experimental.AUTOTUNE", "data.experimental.UNKNOWN_CARDINALITY"),
    ],
)
def test_only_what_a_case_itself_calls_counts(code, called, not_called):
    with claims.watching(tensorflow, [called, not_called]) as (tf, used):
        exec(compile(code, str(table.HERE / "cases" / "example.py"), "exec"), {"tf": tf})
    assert used == {called}
