"""Every `EDGEMATCH_*` variable of the service. docs/deployment.md describes them."""

import os
import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, PositiveInt, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from edgematch._engine import limits
from edgematch_service.errors import SettingError
from edgematch_service.receivers import Receiver, receiver_of

_PREFIX = "EDGEMATCH_"
# The least that Standard Webhooks allows.
_LEAST_SECRET_BYTES = 24


def _entries(text: str) -> list[str]:
    entries = [entry.strip() for entry in text.split(",") if entry.strip()]
    if not entries:
        raise ValueError("names nothing")
    return entries


def _each(parse: Callable[[str], object]) -> BeforeValidator:
    """Reads a list with commas. A fault names its entry by number, since the text may hold secrets."""

    def parse_all(value: object) -> object:
        if not isinstance(value, str):
            return value
        parsed = []
        for number, entry in enumerate(_entries(value), 1):
            try:
                parsed.append(parse(entry))
            except ValueError as error:
                raise ValueError(f"entry {number} {error}") from None
        return parsed

    return BeforeValidator(parse_all)


def _of_team(entry: str, what: str) -> tuple[str, str]:
    team, _, value = map(str.strip, entry.partition(":"))
    if not (team.isprintable() and 0 < len(team) <= 64 and value) or value.startswith("//"):
        raise ValueError(f"is not TEAM:{what}; write them as red:{what}1,blue:{what}2")
    return team, value


def _team_key(entry: str) -> tuple[str, str]:
    team, key = _of_team(entry, "KEY")
    if re.search(r"[\s;]", key):
        raise ValueError("is not TEAM:KEY; a key has no space or semicolon, and commas go between entries")
    return team, key


def _receiver(entry: str) -> Receiver:
    if (receiver := receiver_of(entry)).query:
        raise ValueError("may not have a query")
    return receiver


def _team_receiver(entry: str) -> tuple[str, Receiver]:
    team, url = _of_team(entry, "URL")
    return team, _receiver(url)


def _secret(value: object) -> object:
    if not isinstance(value, str):
        return value
    prefix, _, encoded = value.strip().partition("_")
    with suppress(ValueError):
        secret = b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
        if prefix == "whsec" and len(secret) >= _LEAST_SECRET_BYTES:
            return secret
    raise ValueError(
        f"must be whsec_ and then at least {_LEAST_SECRET_BYTES} bytes in Base64, "
        "such as `openssl rand -base64 32` prints"
    )


def _team_secret(entry: str) -> tuple[str, object]:
    team, secret = _of_team(entry, "SECRET")
    return team, _secret(secret)


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('edgematch', appauthor=False) / 'edgematch.db'}"


class Callbacks(NamedTuple):
    """Where the callbacks of some keys may go, and what signs them."""

    entries: tuple[Receiver, ...]
    secret: bytes | None
    setting: str
    """What a message calls the entries."""


CommaList = Annotated[tuple[str, ...], NoDecode, _each(str)]
TeamKeys = Annotated[tuple[tuple[str, str], ...], NoDecode, _each(_team_key)]
Receivers = Annotated[tuple[Receiver, ...], NoDecode, _each(_receiver)]
TeamReceivers = Annotated[tuple[tuple[str, Receiver], ...], NoDecode, _each(_team_receiver)]
TeamSecrets = Annotated[tuple[tuple[str, bytes], ...], NoDecode, _each(_team_secret)]
Budget = Annotated[int, Field(gt=0, lt=2**62)]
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
    team_callback_urls: TeamReceivers = Field(default=(), repr=False)
    team_callback_secrets: TeamSecrets = Field(default=(), repr=False)

    max_body_bytes: PositiveInt = 64 * 2**20
    max_problems: PositiveInt = 200_000
    max_pieces: PositiveInt = Field(default=limits.MAX_PIECES, le=limits.MAX_PIECES)
    max_label_length: PositiveInt = Field(default=limits.MAX_LABEL_LENGTH, le=limits.MAX_LABEL_LENGTH)
    max_name_length: PositiveInt = Field(default=limits.MAX_NAME_LENGTH, le=limits.MAX_NAME_LENGTH)
    time_limit: Seconds = limits.DEFAULT_TIME_LIMIT
    time_limit_ceiling: Seconds = 3600
    max_solutions: SolutionLimit = limits.DEFAULT_MAX_SOLUTIONS
    max_solutions_ceiling: SolutionLimit = 10_000_000
    max_batch_bytes: Budget = 2**30
    max_team_bytes: Budget = 20 * 2**30
    max_waiting_jobs: PositiveInt = 5_000_000
    request_time_limit: Seconds = 10

    @property
    def embedded(self) -> bool:
        return self.broker_url is None

    @property
    def has_keys(self) -> bool:
        return bool(self.api_keys or self.team_keys)

    def callbacks_of(self, team: str) -> Callbacks:
        if not team:
            return Callbacks(self.callback_urls, self.callback_secret, f"{_PREFIX}CALLBACK_URLS")
        entries = tuple(entry for owner, entry in self.team_callback_urls if owner == team)
        secret = dict(self.team_callback_secrets).get(team)
        return Callbacks(entries, secret, f"this team in {_PREFIX}TEAM_CALLBACK_URLS")

    @field_validator("team_keys")
    @classmethod
    def _no_key_is_shared(cls, entries: TeamKeys) -> TeamKeys:
        teams: dict[str, str] = {}
        for number, (team, key) in enumerate(entries, 1):
            if teams.setdefault(key, team) != team:
                raise ValueError(f"the key of entry {number} is in two teams")
        return entries

    @field_validator("team_callback_secrets")
    @classmethod
    def _one_secret_for_each(cls, entries: TeamSecrets) -> TeamSecrets:
        if len(dict(entries)) < len(entries):
            raise ValueError("a team has two secrets")
        return entries

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("redis://", "rediss://", "redis+socket://")):
            raise ValueError("must start with redis://, rediss:// or redis+socket://")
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
        secrets = [self.callback_secret, *(secret for _, secret in self.team_callback_secrets)]
        if len(set(secrets)) < len(secrets):
            raise ValueError(f"each secret in {_PREFIX}TEAM_CALLBACK_SECRETS must be that team's alone")
        if self.callback_urls and not self.callback_secret:
            raise ValueError(f"{_PREFIX}CALLBACK_URLS needs {_PREFIX}CALLBACK_SECRET, to sign callbacks with")
        for team, _ in self.team_callback_urls:
            if not self.callbacks_of(team).secret:
                raise ValueError(
                    f"{_PREFIX}TEAM_CALLBACK_URLS names the team {team!r}, "
                    f"which has no secret in {_PREFIX}TEAM_CALLBACK_SECRETS"
                )
        return self


def load_settings() -> Settings:
    secrets_dir = os.environ.get(f"{_PREFIX}SECRETS_DIR") or None
    # Pydantic would only warn, and the server would start without its keys.
    if secrets_dir and not Path(secrets_dir).expanduser().is_dir():
        raise SettingError(f"{_PREFIX}SECRETS_DIR: {secrets_dir!r} is not a folder")
    try:
        return Settings(_secrets_dir=secrets_dir)  # type: ignore[call-arg]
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
