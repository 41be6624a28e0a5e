"""Diagnoses that store nothing."""

import contextlib
import io
from collections.abc import Sequence
from itertools import compress

import numpy as np
import orjson
from orjson import Fragment

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.diagnosis.loading import answers_probe
from faultgas.domain.errors import FieldError, InvalidInputError, TooLargeError, UnavailableError
from faultgas.domain.gases import KEY_GASES
from faultgas.domain.samples import Sample, parse_sample
from faultgas.model.manifest import Manifest
from faultgas.services.batches import Batch, diagnose_each
from faultgas.services.metrics import Metrics
from faultgas.services.scheduling import Coalescer, Lanes, Pieces
from faultgas.settings import Settings
from faultgas.tables.streams import json_results

#: Up to this many samples, histories included, are diagnosed on the event loop.
QUICK_SAMPLES = 100


class DiagnosisService:
    def __init__(
        self,
        settings: Settings,
        diagnoser: Diagnoser,
        manifest: Manifest,
        metrics: Metrics,
        lanes: Lanes,
    ) -> None:
        self.manifest = manifest
        self._diagnoser, self._metrics, self._lanes = diagnoser, metrics, lanes
        self._max_history, self._max_batch = settings.max_history, settings.max_batch
        self._diagnose_together = Coalescer(self._diagnose)

    async def one(self, fields: object) -> Fragment:
        """A Diagnosis, as JSON."""
        sample = parse_sample(fields, self._max_history)
        if len(sample.history) < QUICK_SAMPLES:
            return (await self._diagnose_together([sample]))[0]
        return (await self._lanes.jobs.run(lambda: self._diagnose([sample])))[0]

    async def batch(self, items: Sequence[object]) -> Pieces:
        """`{"results": [...]}` as JSON, with a Failure in the place of each bad sample."""
        if len(items) > self._max_batch:
            raise TooLargeError(f"A batch may hold at most {self._max_batch:,} samples.")
        if len(items) <= QUICK_SAMPLES and not any(map(_may_have_history, items)):
            batch = Batch(items, self._max_history)
            diagnoses = await self._diagnose_together(batch.samples)
            yield b"".join(json_results(batch.results(diagnoses), {}))
            return
        results = diagnose_each(items, self._diagnose, self._max_history)
        pieces = self._lanes.jobs.stream(json_results(results, {}))
        async with contextlib.aclosing(pieces):
            async for piece in pieces:
                yield piece

    def image(self, sample: Sample | None) -> bytes:
        """What the CNN is given for a sample, as a PNG."""
        from PIL import Image  # Most installations never ask for one.

        ppm = np.array(sample.ppm[:5]) if sample else np.full(5, np.nan)
        if missing := list(compress(KEY_GASES, np.isnan(ppm))):
            errors = [FieldError(pointer=f"/{gas}", detail=f"{gas} is required") for gas in missing]
            raise InvalidInputError("The image needs all five gases.", errors)
        pixels = self._diagnoser.model.branches.image(ppm[None])[0]
        png = io.BytesIO()
        Image.fromarray(np.rint(pixels.transpose(1, 2, 0) * 255).astype(np.uint8)).save(png, "PNG")
        return png.getvalue()

    def check_ready(self) -> None:
        if not answers_probe(self._diagnoser, self.manifest.probe):
            raise UnavailableError("The model does not give the answer recorded in its manifest.")

    def _diagnose(self, samples: list[Sample]) -> list[Fragment]:
        """Each is written as JSON and freed while it is still in the processor's cache."""
        written = []
        for diagnosis in self._diagnoser.diagnoses(samples):
            self._metrics.count_diagnosis(diagnosis)
            written.append(Fragment(orjson.dumps(diagnosis)))
        return written


def _may_have_history(item: object) -> bool:
    return isinstance(item, dict) and list in map(type, item.values())
