"""Joining a Ray cluster, or starting a private one on this machine."""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import ray

from plainsay.errors import InputError, ServiceError
from plainsay.integrations.cluster.reaper import reaping


@contextmanager
def connect(address: str | None, cpus: int | None = None) -> Iterator[None]:
    """With no `address`, start a cluster of `cpus` cores."""
    if address and "://" in address:
        raise InputError(
            f"Ray Data cannot run through {address}. Run plainsay on a node of the cluster, with "
            "--address auto."
        )
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"))
        if address is None:
            stack.enter_context(_private())
        stack.callback(ray.shutdown)
        try:
            ray.init(
                address or "local",
                num_cpus=None if address else cpus,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
        except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
            raise ServiceError(f"Could not join the Ray cluster at {address}: {error}") from error
        yield


@contextmanager
def _private() -> Iterator[None]:
    """Left to itself, Ray listens on the network and looks for a cloud's metadata service.

    No public setting stops both once Ray is imported, so pyproject.toml pins the series of Ray
    whose internals these patches fit. A patch that no longer fits raises an error.
    """
    settings = {
        # Despite its name, this keeps Ray to the loopback address on every system.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    with (
        reaping(),
        patch.dict(os.environ, settings),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # The dashboard process makes those requests even with `include_dashboard=False` and
        # usage statistics off. Ray has no option to leave it out, and Ray Data does not need it.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield
