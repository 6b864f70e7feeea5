"""The lock of a lake in a bucket, where no operating system ends it with its process.

The holder renews it, and another run may take it once it has stood unrenewed for long enough. A holder that
was only paused might then go on, so the manifests do not rest on time: a new holder first signs them, and
each holder replaces them only on condition that they are as it left them.
"""

import json
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from itertools import count
from threading import Event, Thread, get_ident
from typing import Any
from uuid import uuid4

import fsspec

from conf.errors import LitrxError

RENEWALS = 6  # within the time that the lock lasts
_CONFLICTS = ("PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey")


class Taken(LitrxError):
    def __init__(self, root: str) -> None:
        super().__init__(f"Another run is writing to {root}. Wait for it to end.")


class Lease:
    def __init__(self, root: str, lock: str, seconds: float) -> None:
        self.filesystem = fsspec.url_to_fs(root)[0]
        self.root, self.lock, self.seconds = root, lock, seconds
        self._writer, self._renewals = uuid4().hex, count()
        self._etags: dict[str, str] = {}

    def put(self, url: str, values: dict[str, Any]) -> None:
        """Replace an object that is as this holder last saw it, or create one that it found missing."""
        content = json.dumps(values | {"writer": self._writer}, indent=1).encode()
        condition = {"IfMatch": self._etags[url]} if url in self._etags else {"IfNoneMatch": "*"}
        if not self._put_if(url, content, condition):
            # An earlier write of this holder's may have landed although its answer was lost.
            found = self._read(url)[0]
            if found.get("writer") != self._writer:
                self._etags[url] = '"taken"'
                raise Taken(self.root)
            self.put(url, values)

    def take(self, manifests: Sequence[str]) -> None:
        """Wait until the last holder has either renewed the lock or let it lapse."""
        last, age = self._read(self.lock)
        if age < last.get("seconds", 0):
            left = last["seconds"] - age
            print(
                f"{self.root} is locked. Waiting up to {left:.0f} s, in case its run has died.",
                file=sys.stderr,
            )
        while age < last.get("seconds", 0):
            time.sleep(min(1, last["seconds"] / RENEWALS))
            now, age = self._read(self.lock)
            if now != last and now.get("seconds"):
                raise Taken(self.root)
            last = now
        self.renew(self.seconds)
        if self._put_if(self.lock, b"{}", {"IfMatch": '"no such version"'}):
            raise LitrxError(
                f"The server of {self.root} ignores conditional writes, so it cannot hold a lake."
            )
        for url in manifests:
            if values := self._read(url)[0]:
                self.put(url, values)

    def renew(self, seconds: float) -> None:
        self.put(self.lock, {"seconds": seconds, "renewal": next(self._renewals)})

    def _put_if(self, url: str, content: bytes, condition: dict[str, str]) -> bool:
        try:
            self._etags[url] = self._call("put_object", url, Body=content, **condition)["ETag"]
        except OSError as error:
            if getattr(error.__cause__, "response", {}).get("Error", {}).get("Code") in _CONFLICTS:
                return False
            raise
        return True

    def _read(self, url: str) -> tuple[dict[str, Any], float]:
        """An object, and its age by the server's clock alone."""
        try:
            head = self._call("head_object", url)
            content = self.filesystem.cat_file(url)
        except FileNotFoundError:
            self._etags.pop(url, None)
            return {}, 0
        self._etags[url] = head["ETag"]
        now = parsedate_to_datetime(head["ResponseMetadata"]["HTTPHeaders"]["date"])
        try:
            values = json.loads(content)
        except (
            ValueError
        ):  # the empty lock of a folder that was copied in; a damaged manifest is refused later
            values = {}
        return values, max(0, (now - head["LastModified"]).total_seconds())

    def _call(self, method: str, url: str, **arguments: Any) -> dict[str, Any]:
        bucket, key, _ = self.filesystem.split_path(url)
        return self.filesystem.call_s3(method, Bucket=bucket, Key=key, **arguments)


@contextmanager
def renewed(lease: Lease) -> Iterator[None]:
    """Keep a lease while the work inside goes on, and interrupt that work if it is lost."""
    done, lost, working = Event(), Event(), get_ident()
    # Not SIGINT, which a job that a script starts in the background ignores.
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)

    def keep() -> None:
        while not done.wait(lease.seconds / RENEWALS):
            try:
                lease.renew(lease.seconds)
            except Taken:
                lost.set()
                return signal.pthread_kill(working, signal.SIGUSR1)
            except Exception:  # the server may be back for the next renewal
                continue
        return None

    keeper = Thread(target=keep, daemon=True)
    keeper.start()
    try:
        try:
            yield
        finally:
            done.set()
            keeper.join()
    except KeyboardInterrupt:
        if lost.is_set():
            raise Taken(lease.root) from None
        raise
    finally:
        signal.signal(signal.SIGUSR1, before)
        with suppress(Exception):  # if this fails, the lock lapses
            lease.renew(0)
