"""The token in a server's address. It comes from a secret that only this user can read."""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

_SECRET_BYTES = 32


def for_server(identity: str) -> str:
    """The same after a restart, so an open page carries on. It opens no other server."""
    return hmac.new(_secret(), os.fsencode(identity), "sha256").hexdigest()[:32]


def sign(token: str, message: str) -> str:
    """Shows knowledge of the token without giving it away. `web/loopback.js` checks this."""
    return hmac.new(token.encode(), message.encode(), "sha256").hexdigest()


def _secret() -> bytes:
    new = secrets.token_bytes(_SECRET_BYTES)
    # With no home folder to keep it in, a secret lasts for one run.
    with suppress(OSError, RuntimeError):
        file = Path.home() / ".gkdsl" / "secret"
        if not _is_usable(file):
            file.parent.mkdir(mode=0o700, exist_ok=True)
            handle, name = tempfile.mkstemp(dir=file.parent)
            with os.fdopen(handle, "wb") as opened:
                opened.write(new)
            Path(name).replace(file)
        if _is_usable(file):
            return file.read_bytes()
    return new


def _is_usable(file: Path) -> bool:
    if not file.is_file() or (found := file.stat()).st_size != _SECRET_BYTES:
        return False
    # Windows has no such modes: there, the whole of a user's folder is private.
    return not hasattr(os, "getuid") or (found.st_uid == os.getuid() and not found.st_mode & 0o077)
