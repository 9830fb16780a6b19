"""Every `EDGEMATCH_*` variable of the service. docs/deployment.md describes them."""

import re
from base64 import b64decode
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, PositiveInt, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from edgematch._engine import limits
from edgematch_service.errors import SettingError
from edgematch_service.receivers import Receiver, receiver_of

_PREFIX = "EDGEMATCH_"


def _entries(text: str) -> list[str]:
    entries = [entry.strip() for entry in text.split(",") if entry.strip()]
    if not entries:
        raise ValueError("names nothing")
    return entries


def _split(value: object) -> object:
    return _entries(value) if isinstance(value, str) else value


def _team_keys(value: object) -> object:
    """A fault names its entry by number, since the text holds keys."""
    if not isinstance(value, str):
        return value
    teams: dict[str, str] = {}
    for number, entry in enumerate(_entries(value), 1):
        team, _, key = map(str.strip, entry.partition(":"))
        if not (team.isprintable() and 0 < len(team) <= 64 and re.fullmatch(r"[^\s;]+", key)):
            raise ValueError(f"entry {number} is not TEAM:KEY; write them as red:KEY1,blue:KEY2")
        if teams.setdefault(key, team) != team:
            raise ValueError(f"the key of entry {number} is in two teams")
    return [(team, key) for key, team in teams.items()]


def _receivers(value: object) -> object:
    if not isinstance(value, str):
        return value
    receivers = []
    for number, entry in enumerate(_entries(value), 1):
        try:
            receivers.append(receiver_of(entry))
        except ValueError as error:
            raise ValueError(f"entry {number} {error}") from None
        if receivers[-1].query:
            raise ValueError(f"entry {number} may not have a query")
    return receivers


def _secret(value: object) -> object:
    if not isinstance(value, str):
        return value
    prefix, _, encoded = value.strip().partition("_")
    with suppress(ValueError):
        if prefix == "whsec" and (secret := b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)):
            return secret
    raise ValueError("must be whsec_ and then Base64, such as `openssl rand -base64 32` prints")


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('edgematch', appauthor=False) / 'edgematch.db'}"


CommaList = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
TeamKeys = Annotated[tuple[tuple[str, str], ...], NoDecode, BeforeValidator(_team_keys)]
Receivers = Annotated[tuple[Receiver, ...], NoDecode, BeforeValidator(_receivers)]
Seconds = Annotated[float, Field(gt=0, le=10**6)]
SolutionLimit = Annotated[int, Field(gt=0, lt=2**31)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    jobs_per_message: int = Field(default=1000, gt=0, le=100_000)
    lease_seconds: Seconds = 15
    heartbeat_file: Path | None = None

    api_keys: CommaList = Field(default=(), repr=False)
    team_keys: TeamKeys = Field(default=(), repr=False)
    allow_anonymous: bool = False
    allowed_hosts: CommaList = ()
    callback_urls: Receivers = Field(default=(), repr=False)
    callback_secret: Annotated[bytes | None, BeforeValidator(_secret)] = Field(default=None, repr=False)

    max_body_bytes: PositiveInt = 64 * 2**20
    max_problems: PositiveInt = 200_000
    max_pieces: PositiveInt = Field(default=limits.MAX_PIECES, le=limits.MAX_PIECES)
    max_label_length: PositiveInt = Field(default=limits.MAX_LABEL_LENGTH, le=limits.MAX_LABEL_LENGTH)
    max_name_length: PositiveInt = Field(default=limits.MAX_NAME_LENGTH, le=limits.MAX_NAME_LENGTH)
    time_limit: Seconds = limits.DEFAULT_TIME_LIMIT
    time_limit_ceiling: Seconds = 3600
    max_solutions: SolutionLimit = limits.DEFAULT_MAX_SOLUTIONS
    max_solutions_ceiling: SolutionLimit = 10_000_000
    max_batch_bytes: int | None = Field(default=None, gt=0, lt=2**62)
    max_waiting_jobs: PositiveInt = 5_000_000
    request_time_limit: Seconds = 10

    @property
    def embedded(self) -> bool:
        return self.broker_url is None

    @property
    def has_keys(self) -> bool:
        return bool(self.api_keys or self.team_keys)

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("redis://", "rediss://")):
            raise ValueError("must start with redis:// or rediss://")
        return url

    @model_validator(mode="after")
    def _defaults_are_within_ceilings(self) -> Self:
        for name in ("time_limit", "max_solutions"):
            if getattr(self, name) > getattr(self, f"{name}_ceiling"):
                variable = _PREFIX + name.upper()
                raise ValueError(f"{variable} is above {variable}_CEILING")
        return self

    @model_validator(mode="after")
    def _secrets_agree(self) -> Self:
        if any(key in self.api_keys for _, key in self.team_keys):
            raise ValueError(f"a key is in both {_PREFIX}API_KEYS and {_PREFIX}TEAM_KEYS")
        if self.callback_urls and not self.callback_secret:
            raise ValueError(f"{_PREFIX}CALLBACK_URLS needs {_PREFIX}CALLBACK_SECRET, to sign callbacks with")
        return self


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own text quotes the value, which may be a password or a key.
        faults = [
            "".join(f"{_PREFIX}{str(name).upper()}: " for name in fault["loc"][:1])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        raise SettingError("; ".join(faults)) from None


def require_broker(settings: Settings) -> Settings:
    if settings.embedded:
        raise SettingError(
            "EDGEMATCH_BROKER_URL is not set; without a broker, `edgematch serve` is its own worker"
        )
    return settings
