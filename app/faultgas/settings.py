"""Every setting, read from `FAULTGAS_*` environment variables."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, FilePath, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from faultgas.domain.limits import MAX_ROWS, MAX_UNPACKED_BYTES
from faultgas.domain.samples import MAX_HISTORY

_PACKAGE = Path(__file__).resolve().parent
#: The wheel has the store inside the package, and a checkout has it at the top.
BUNDLED_MODELS = _PACKAGE / "model_store"
if not BUNDLED_MODELS.exists():
    BUNDLED_MODELS = _PACKAGE.parents[1] / "model_store"


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


def _no_final_slash(path: str) -> str:
    return path.rstrip("/")


def _as_browsers_send(origins: list[str]) -> list[str]:
    return [_no_final_slash(origin).lower() for origin in origins]


CommaSeparated = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    """`docs/operations.md` describes each one."""

    model_config = SettingsConfigDict(
        env_prefix="FAULTGAS_", env_ignore_empty=True, hide_input_in_errors=True
    )

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: PositiveInt = 1
    root_path: Annotated[str, BeforeValidator(_no_final_slash)] = Field(
        default="", pattern=r"^(/[A-Za-z0-9_.~-]+)*$"
    )
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None

    model_dir: Path = BUNDLED_MODELS
    limits: FilePath | None = None
    data_dir: Path = Path("data")
    database_url: str | None = Field(default=None, repr=False)
    database_wait_seconds: PositiveFloat = 10

    api_keys: CommaSeparated = Field(default=[], repr=False)
    read_keys: CommaSeparated = Field(default=[], repr=False)
    metrics_key_file: Path | None = None
    cors_origins: Annotated[CommaSeparated, AfterValidator(_as_browsers_send)] = []

    webhook_urls: CommaSeparated = Field(default=[], repr=False)
    webhook_secret: str | None = Field(default=None, repr=False)
    #: Apprise splits it, since its URLs may hold commas.
    notify_urls: str = Field(default="", repr=False)
    public_url: Annotated[str, BeforeValidator(_no_final_slash)] = Field(
        default="", pattern=r"^(https?://\S+)?$"
    )

    mqtt_url: str | None = Field(default=None, repr=False)
    mqtt_prefix: str = Field(default="faultgas", pattern=r"^[A-Za-z0-9_.-]+(/[A-Za-z0-9_.-]+)*$")
    mqtt_ca: FilePath | None = None
    mqtt_cert: FilePath | None = None
    mqtt_key: FilePath | None = None
    monitors: FilePath | None = None
    modbus_host: str = "127.0.0.1"
    modbus_port: int | None = Field(default=None, ge=1, le=65000)

    max_batch: PositiveInt = 10_000
    max_rows: PositiveInt = MAX_ROWS
    max_body_bytes: PositiveInt = 32 * 2**20
    max_history: PositiveInt = MAX_HISTORY
    max_unpacked_bytes: PositiveInt = MAX_UNPACKED_BYTES
    max_requests: PositiveInt = 1024
    max_jobs: PositiveInt = 64
    stale_after_hours: PositiveInt = 72

    log_level: Literal["debug", "info", "warning", "error"] = "info"
