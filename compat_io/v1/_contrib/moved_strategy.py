"""``tf.contrib.distribute.MirroredStrategy``, which has other arguments and batches than the one in TensorFlow."""

from typing import Optional, Sequence

from compat_io._tf import tf, v1
from compat_io._types import Dataset, Symbol
from compat_io.v1._private.mirroring import PerReplicaBatches


class MirroredStrategy(v1.distribute.MirroredStrategy):  # type: ignore[misc]
    """Each replica gets a whole batch. ``auto_shard_dataset`` has nothing to do on one machine."""

    def __init__(
        self,
        devices: Optional[Sequence[str]] = None,
        num_gpus: Optional[int] = None,
        num_gpus_per_worker: Optional[int] = None,
        cross_device_ops: Symbol = None,
        auto_shard_dataset: bool = False,
        cross_tower_ops: Symbol = None,
    ) -> None:
        if sum(each is not None for each in (devices, num_gpus, num_gpus_per_worker)) > 1:
            raise ValueError("give only one of devices, num_gpus and num_gpus_per_worker")
        if cross_device_ops and cross_tower_ops:
            raise ValueError("give only one of cross_device_ops and cross_tower_ops")
        if devices is None:
            count = num_gpus_per_worker if num_gpus is None else num_gpus
            gpus = range(len(tf.config.list_logical_devices("GPU")) if count is None else count)
            devices = [f"/device:GPU:{number}" for number in gpus] or ["/device:CPU:0"]
        extended = PerReplicaBatches(self, devices, cross_device_ops or cross_tower_ops)
        v1.distribute.Strategy.__init__(self, extended)  # the parent would make its own

    def make_dataset_iterator(self, dataset: Dataset) -> Symbol:
        return self.make_input_fn_iterator(lambda context: dataset)
