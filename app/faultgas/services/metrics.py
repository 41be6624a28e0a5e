"""Prometheus metrics."""

import os
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
    multiprocess,
)
from prometheus_client.registry import Collector

from faultgas.diagnosis.notices import ATYPICAL
from faultgas.domain.diagnosis import Diagnosis
from faultgas.domain.faults import FAULTS, PRIORITIES, Fault, Priority
from faultgas.domain.samples import Notice

_LATENCY_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30)
_UNCERTAINTY_BUCKETS = (0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 0.9)


class Metrics:
    def __init__(self, model_version: str) -> None:
        #: For what each process counts itself.
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._shared: list[Collector] = []

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, namespace="faultgas", registry=registry)

        requests = counter("requests_total", "Requests answered.", "route", "method", "status")
        branch = counter("branch_seconds_total", "Time spent in each branch.", "branch")
        diagnoses = counter("diagnoses_total", "Diagnoses given.", "fault", "priority")
        self._atypical = counter("atypical_total", "Diagnoses of samples unlike any training case.")
        latency = Histogram(
            "faultgas_request_seconds",
            "Time from a request's headers to the end of its response.",
            ["route"],
            buckets=_LATENCY_BUCKETS,
            registry=registry,
        )
        self._uncertainty = Histogram(
            "faultgas_uncertainty",
            "Uncertainty of the diagnoses that name a class.",
            buckets=_UNCERTAINTY_BUCKETS,
            registry=registry,
        )
        Gauge(
            "faultgas_model_info",
            "The model in use.",
            ["version"],
            multiprocess_mode="max",
            registry=registry,
        ).labels(model_version).set(1)

        # Looking a series up costs more than counting it, so each is looked up once.
        self._requests, self._latency = cache(requests.labels), cache(latency.labels)
        self._branch = cache(branch.labels)
        # Starting every series at 0 lets an alert see the very first urgent diagnosis as a rise.
        self._diagnoses = {
            (fault, priority): diagnoses.labels(fault or "unknown", priority or "unknown")
            for fault in (*FAULTS, None)
            for priority in (*PRIORITIES, None)
        }

    def count_request(self, route: str, method: str, status: int, seconds: float) -> None:
        self._requests(route, method, status).inc()
        self._latency(route).observe(seconds)

    def count_branch(self, name: str, seconds: float) -> None:
        self._branch(name).inc(seconds)

    def count_diagnosis(self, found: Diagnosis) -> None:
        self.count_verdict(
            found["fault"], found["priority"], found["uncertainty"], found["warnings"]
        )

    def count_verdict(
        self,
        fault: Fault | None,
        priority: Priority | None,
        uncertainty: float,
        warnings: list[Notice],
    ) -> None:
        self._diagnoses[fault, priority].inc()
        if fault:
            self._uncertainty.observe(uncertainty)
        if ATYPICAL in warnings:
            self._atypical.inc()

    def add_shared(self, collector: Collector) -> None:
        """Add figures that are the same in every process, such as those in the database."""
        self._shared.append(collector)
        self.registry.register(collector)

    def exposition(self) -> bytes:
        """With several workers, the sum of them all."""
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self.registry)
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry)
        for collector in self._shared:
            registry.register(collector)
        return generate_latest(registry)
