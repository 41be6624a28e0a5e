"""Diagnoses of a user's file. Nothing is stored."""

from collections.abc import Iterator

from faultgas.diagnosis.brief import Brief
from faultgas.diagnosis.diagnoser import Diagnoser
from faultgas.services.metrics import Metrics
from faultgas.services.scheduling import Lanes, Pieces
from faultgas.tables.options import ReadOptions
from faultgas.tables.reader import read_file
from faultgas.tables.results import Results, diagnose_row, diagnose_rows
from faultgas.tables.writers import Form, write


class FileService:
    def __init__(self, diagnoser: Diagnoser, metrics: Metrics, lanes: Lanes) -> None:
        self._diagnoser, self._metrics, self._lanes = diagnoser, metrics, lanes

    def diagnose(
        self, data: bytes, options: ReadOptions, form: Form, only: tuple[int, str | None] | None
    ) -> Pieces:
        """Every row, or `only` the one with a number and a sheet."""

        def pieces() -> Iterator[bytes]:
            file = read_file(data, options)
            if only is None:
                results = diagnose_rows(file, self._diagnoser, whole=form == "json")
            else:
                results = diagnose_row(file, self._diagnoser, *only)
            yield from write(form, file, self._counted(results))

        return self._lanes.jobs.stream(pieces())

    def _counted(self, results: Results) -> Results:
        for row, result in results:
            if isinstance(result, Brief):
                self._metrics.count_verdict(
                    result.fault, result.priority, result.verdict.uncertainty, result.warnings
                )
            yield row, result
