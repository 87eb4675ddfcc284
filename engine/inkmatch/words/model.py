"""PP-OCRv6's small recognition model: where it is kept, how it is fetched, and its answer for a picture."""

import os
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Floats

REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
NETWORK, SETTINGS = "inference.onnx", "inference.yml"
FOLDER_VARIABLE = "INKMATCH_WORDS_MODEL"
# Of a picture, in pixels.
HEIGHT = 48

Progress: TypeAlias = Callable[[int, int], None]
"""Hears how many bytes have come, and of how many."""

_REMEDY = f"Put {NETWORK} and {SETTINGS} from https://huggingface.co/{REPOSITORY} into a folder, and name it"


def located(folder: Path | None, cache_folder: Path | None, progress: Progress | None = None) -> Path:
    """The folder that was named, or else the one in the cache, to which it is fetched once."""
    if named := folder or os.environ.get(FOLDER_VARIABLE):
        return Path(named)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import tqdm

    class Reporting(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, count: int = 1) -> None:
            self.n += count
            assert progress
            progress(self.n, self.total or 0)

    for name in (SETTINGS, NETWORK):
        try:
            path = try_to_load_from_cache(REPOSITORY, name, cache_folder)
            if not isinstance(path, str):
                path = hf_hub_download(REPOSITORY, name, cache_dir=cache_folder, tqdm_class=progress and Reporting)
        except Exception as error:  # the hub's own, those of its HTTP library, and the disk's
            cause = str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
            raise InkError(
                f"the model for words could not be fetched ({cause}). {_REMEDY} in {FOLDER_VARIABLE}"
            ) from None
    return Path(str(path)).parent


class Model:
    """Any thread may call it."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        import yaml

        options = onnxruntime.SessionOptions()
        # One word is too little work to share, and the arena would keep the longest line's memory for ever.
        options.intra_op_num_threads, options.enable_cpu_mem_arena, options.log_severity_level = 1, False, 3
        options.enable_mem_pattern = False  # which would keep a plan for every width
        # Conversions of the model have a name of their own, and hold their alphabet.
        network = next(filter(Path.exists, [folder / NETWORK, *sorted(folder.glob("*rec*.onnx"))]), None)
        if network is None:
            raise InkError(f"there is no model for words in {folder}. {_REMEDY}")
        try:
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            held = self._session.get_modelmeta().custom_metadata_map.get("character")
            if held and not (folder / SETTINGS).exists():
                characters = held.splitlines()
            else:
                settings = yaml.load((folder / SETTINGS).read_bytes(), yaml.CSafeLoader)
                characters = settings["PostProcess"]["character_dict"]
            self.alphabet: list[str] = [unicodedata.normalize("NFKC", str(each)) for each in ("", *characters, " ")]
            """A character for each column of an answer. The first is CTC's blank."""
            if (columns := self(np.ones((HEIGHT, HEIGHT), np.float32)).shape[1]) != len(self.alphabet):
                raise ValueError(f"it tells {columns} characters apart, and its alphabet has {len(self.alphabet)}")
        except Exception as error:  # onnxruntime's have no common base
            raise InkError(f"the model for words in {folder} can't be used ({error}). {_REMEDY}") from None

    def __call__(self, picture: Floats) -> Floats:
        """From -1 for ink to 1 for paper. Gives each character's chance, frame by frame."""
        (chances,) = self._session.run(None, {self._session.get_inputs()[0].name: np.tile(picture, (1, 3, 1, 1))})
        return np.asarray(chances[0])


loaded = cache(Model)
