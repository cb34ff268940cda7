"""The local generative model that reads a figure's passage."""

from collections.abc import Sequence

from plainsay.meanings.deep_wording import DeepEncoder, reading_in
from plainsay.models.adapter import Adapter
from plainsay.models.cache import ensure_prepared
from plainsay.models.generator import Generator
from plainsay.models.loading import Runtime
from plainsay.models.manifest import DEEP_PROGRESS
from plainsay.protocols import Reading, Slot

_LONGEST_ANSWER = 32


class LocalReader:
    """The default `Reader`."""

    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        folder = ensure_prepared(adapter, "int8")
        self._generator = Generator(folder, runtime.device, runtime.threads)
        self._encoder = DeepEncoder(self._generator.tokenizer)

    def read(self, passages: Sequence[Slot]) -> list[Reading]:
        encoder = self._encoder
        asked = [tuple(encoder.prompt(passage)) for passage in passages]
        prompts = list(dict.fromkeys(asked))
        written = self._generator.write(encoder.opening, prompts, encoder.end, _LONGEST_ANSWER)
        readings = {
            prompts[each.place]: reading_in(each.text, each.cut_short)
            for each in DEEP_PROGRESS.counting(written, len(prompts))
        }
        return [readings[prompt] for prompt in asked]
