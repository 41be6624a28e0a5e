"""Diagnoses of a user's file. Nothing is stored."""

from collections.abc import Iterator

from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.services.metrics import Metrics
from faultgas.services.scheduling import Lanes, Pieces
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.results import Results, diagnose_rows
from faultgas.tables.streams import batched
from faultgas.tables.writers import csv_pieces, json_pieces


class FileService:
    def __init__(self, diagnoser: Diagnoser, metrics: Metrics, lanes: Lanes) -> None:
        self._diagnoser, self._metrics, self._lanes = diagnoser, metrics, lanes

    def diagnose(self, data: bytes, options: ReadOptions, as_csv: bool) -> Pieces:
        def pieces() -> Iterator[bytes]:
            reading = read_file(data, options)
            results = self._counted(diagnose_rows(reading, self._diagnoser, not as_csv))
            yield from (csv_pieces if as_csv else json_pieces)(reading, results)

        return self._lanes.jobs.stream(pieces())

    def _counted(self, results: Results) -> Results:
        for batch in batched(results):
            self._metrics.count_diagnoses(found for _, found in batch if isinstance(found, dict))
            yield from batch
