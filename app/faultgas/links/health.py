"""How each link shows in the metrics and the log."""

import logging

from prometheus_client import CollectorRegistry, Counter, Gauge

log = logging.getLogger(__name__)


class Health:
    """Whether one thing works. Only a change is logged, so a long outage takes one line."""

    def __init__(self, subject: str, gauge: Gauge) -> None:
        self._subject, self._gauge = subject, gauge
        self._problem: str | None = ""

    def up(self) -> None:
        self._gauge.set(1)
        if self._problem is not None:
            log.info("%s works.", self._subject)
        self._problem = None

    def down(self, problem: str) -> None:
        self._gauge.set(0)
        if problem != self._problem:
            log.warning("%s is down: %s", self._subject, problem)
        self._problem = problem

    def stop(self) -> None:
        """This process no longer runs it, though another may."""
        self._gauge.set(0)
        self._problem = ""


class LinkMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            # Only the worker that runs a link sets its gauge.
            return Gauge(name, meaning, labels, registry=registry, multiprocess_mode="mostrecent")

        self._links = gauge("faultgas_link_up", "1 if this replica runs a link that works.", "link")
        self._monitors = gauge(
            "faultgas_monitor_up", "1 if a monitor answered its last poll.", "asset", "monitor"
        )
        self._messages = Counter(
            "faultgas_link_messages_total",
            "Messages, polls and requests on each link.",
            ["link", "outcome"],
            registry=registry,
        )

    def link(self, name: str, subject: str) -> Health:
        return Health(subject, self._links.labels(name))

    def monitor(self, asset: str, name: str) -> Health:
        return Health(f"The monitor of {asset}", self._monitors.labels(asset, name))

    def outcomes(self, link: str, *outcomes: str) -> dict[str, Counter]:
        """Each starts at 0, so that an alert sees the first one as a rise."""
        return {outcome: self._messages.labels(link, outcome) for outcome in outcomes}
