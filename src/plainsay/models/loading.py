"""From an adapter to a running network."""

from dataclasses import dataclass

from plainsay.models.adapter import Adapter
from plainsay.models.cache import ensure_prepared
from plainsay.models.manifest import Device, Precision
from plainsay.models.network import Network, check_device


@dataclass(frozen=True)
class Runtime:
    device: Device = "cpu"
    threads: int | None = None

    @property
    def precision(self) -> Precision:
        return "float16" if self.device == "cuda" else "int8"

    def load(self, adapter: Adapter) -> Network:
        check_device(self.device)
        return Network(ensure_prepared(adapter, self.precision), self.device, self.threads)
