"""TensorFlow 1.15's names for input and for models, called on real 1.15 and through the drop-in.

    python -m tests.sweep --make [MODULE...]    on 1.15: saves what each case gives, in goldens/MODULE.json.xz
    python -m tests.sweep --check [MODULE...]   on 1.15: makes the goldens again, and fails on a difference
    python -m tests.sweep [MODULE...]           on TensorFlow 2: runs every case, and counts the names
    python -m tests.sweep --missing             lists the names in names.txt that have neither a case nor a reason

``--only TEXT`` keeps the cases with TEXT in their title, ``--mode`` keeps one mode, ``--quick`` runs the part that
pytest runs, and ``--verbose`` also prints the differences that are expected.

A MODULE is a file in ``cases/``. It imports neither TensorFlow nor compat_io: it is given ``tf``, which is real 1.15 or
the drop-in. Names are written as in the table of names, without ``tf.``: ``image.flip_{up_down,left_right}``,
``data.Dataset.map``. Structure, values, dtypes, static shapes and the class of an exception are compared.

**Tensors to tensors.** The function yields the arguments of each call. Every name gets every call, in each way: in a
graph with ``static`` shapes, ``dynamic`` ones (only the rank is known) and ``unknown`` ones, inside ``Dataset.map``
(``map`` and ``map-dynamic``), and in an eager program (``eager`` and ``eager-map``)::

    @calls("image.flip_{up_down,left_right}")
    def _(tf):
        for dtype in ("uint8", "float32"):
            yield call(fed(picture(5, 7, 3, dtype=dtype)))
        yield call(fed(picture(5, 7))).quick()

``fed(array)`` is a tensor whose value the graph does not know, and whose shape it knows as far as the way allows.
``constant(array)`` is a ``tf.constant``, ``sparse(dense)`` and ``ragged(rows)`` are made of fed tensors, and
``made(function, *args)`` is ``function(tf, *args)``. Anything else is passed as it is. With
``@calls(names, through=lambda f, tf, *args: ...)`` that function makes the call, where ``f`` is the thing of that name.

**Anything else** is a program, which runs in the ways ``graph`` and ``eager`` unless ``ways=`` says otherwise. It
yields steps. Each has a new graph, and an empty folder as its working directory::

    @program("data.Dataset.{range,batch}")
    def _(tf, run):
        for size in (2, 0):
            yield step(f"by {size}", lambda size: tf.data.Dataset.range(5).batch(size), size)

A step gives Python values, arrays, tensors and datasets, nested in any way. Tensors are evaluated, and datasets are
read to their end. ``run(tensors)`` evaluates sooner, in either mode; see ``running.Run`` for the rest. A program that
is not a generator is a single step. With ``each=True`` it runs once for each name, as ``_(f, tf, run)``.

**Arithmetic** is ``computes`` of ``arithmetic.py``. It makes a call with ordinary numbers, zeros and ties, NaN,
infinities, tiny and large numbers, an empty batch and other dtypes, and compares gradients as well::

    computes("nn.bias_add", call(rows(4, 6), weights(6)))

**Expectations.** ``expect=`` on a case, or ``.expect(...)`` on one call or step, is ``IDENTICAL`` (the default),
``last_bits(bound)`` or ``different(reason, row)``. The last two may be limited to some ``ways=`` and ``releases=``.
Give several to allow several. ``ACCEPTS_MORE`` allows anything where 1.15 raised, and ``KNOWS_MORE`` a static shape
that says more than 1.15's. ``excuse(names, reason)`` stands in for a case.

**The quick part** is the first call or step of each case, and those marked ``.quick()``. ``quick=False`` on a case
leaves the first one out.

**Claims are checked** when the goldens are made: a case that does not itself call a name that it lists is refused.
A spelling needs no case of its own if it is the same object as one that has a case, on 1.15 and in the drop-in.
"""
