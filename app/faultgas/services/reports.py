"""The reports. Each reads much of the fleet, so it takes its turn with the exports."""

from faultgas.alarms.queries import AlarmQueries
from faultgas.fleet.filters import Period
from faultgas.fleet.queries import Queries
from faultgas.reports.asset import asset_report
from faultgas.reports.fleet import fleet_report
from faultgas.reports.pages import asset_page, fleet_page
from faultgas.reports.workbook import fleet_workbook
from faultgas.services.scheduling import Lanes


class ReportService:
    def __init__(self, fleet: Queries, alarms: AlarmQueries, lanes: Lanes) -> None:
        self._sources, self._lane = (fleet, alarms), lanes.downloads

    async def fleet_page(self, period: Period) -> str:
        return await self._lane.run(lambda: fleet_page(fleet_report(*self._sources, period)))

    async def fleet_workbook(self, period: Period) -> bytes:
        return await self._lane.run(lambda: fleet_workbook(fleet_report(*self._sources, period)))

    async def asset_page(self, asset_id: str, period: Period) -> str:
        return await self._lane.run(
            lambda: asset_page(asset_report(*self._sources, asset_id, period))
        )
