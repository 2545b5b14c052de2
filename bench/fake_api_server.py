"""A fake API server for clusters too large for a local etcd. List pages are generated on demand."""

import contextlib
import json
import ssl
import subprocess
import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import override
from urllib.parse import parse_qsl, urlsplit

from bench.scenario import JsonObject

_EXPIRED_EVENT = {
    "type": "ERROR",
    "object": {"kind": "Status", "code": 410, "message": "too old resource version"},
}


@dataclass(frozen=True)
class Collection:
    """The objects of one resource. Iteration yields them decoded."""

    item_count: int
    get_item_json: Callable[[int], str]  # Takes the index of the item.

    def __iter__(self) -> Iterator[JsonObject]:
        return (json.loads(self.get_item_json(index)) for index in range(self.item_count))


def make_collection(objects: Sequence[JsonObject]) -> Collection:
    return Collection(len(objects), lambda index: json.dumps(objects[index]))


def generate_collection(
    item_count: int, template: JsonObject, get_fields: Callable[[int], Mapping[str, object]]
) -> Collection:
    """Returns `item_count` copies of `template`, with each `%(field)s` filled from `get_fields(index)`."""
    template_json = json.dumps(template, separators=(",", ":"))
    return Collection(item_count, lambda index: template_json % get_fields(index))


def make_crds(*names: str) -> Collection:
    """Returns the "customresourcedefinitions" collection. usher watches only the CRDs in `names`."""
    return make_collection([{"metadata": {"name": name}} for name in names])


class FakeApiServer(ThreadingHTTPServer):
    """Serves `collections`, keyed by plural. Other resources are empty.

    Objects that a client creates, such as a Lease, can be read and updated by name but are not listed.
    """

    def __init__(self, directory: Path, collections: Mapping[str, Collection]) -> None:
        super().__init__(("127.0.0.1", 0), _RequestHandler)
        self.collections = collections
        self.request_counts: Counter[tuple[str, str]] = Counter()  # Keyed by method and plural.
        self.created_objects: dict[str, bytes] = {}  # Keyed by path.
        self.resource_versions: Counter[str] = Counter()  # Keyed by plural.
        self.version_changed = threading.Condition()
        self.kubeconfig = directory / "fake-kubeconfig"
        certificate_file = directory / "fake-api-server.pem"
        self._enable_tls(certificate_file)
        self._write_kubeconfig(certificate_file)

    def expire_watches(self, plural: str) -> None:
        """Ends the watches on `plural` with 410 Gone, which makes clients relist."""
        with self.version_changed:
            self.resource_versions[plural] += 1
            self.version_changed.notify_all()

    def _enable_tls(self, certificate_file: Path) -> None:
        key_file = certificate_file.with_suffix(".key")
        command: list[str | Path] = [
            *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"),
            *("-subj", "/CN=fake", "-addext", "subjectAltName=IP:127.0.0.1"),
            *("-out", certificate_file, "-keyout", key_file),
        ]
        subprocess.run(command, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate_file, key_file)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def _write_kubeconfig(self, ca_file: Path) -> None:
        cluster = {"server": f"https://127.0.0.1:{self.server_port}", "certificate-authority": str(ca_file)}
        kubeconfig = {
            "current-context": "fake",
            "contexts": [{"name": "fake", "context": {"cluster": "fake"}}],
            "clusters": [{"name": "fake", "cluster": cluster}],
        }
        self.kubeconfig.write_text(json.dumps(kubeconfig))


class _RequestHandler(BaseHTTPRequestHandler):
    """A `continue` token is the index of the next item."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: FakeApiServer

    @override
    def log_message(self, format: str, *args: object) -> None:
        pass

    @override
    def handle(self) -> None:
        with contextlib.suppress(OSError):  # Clients disconnect during watches.
            super().handle()

    def _route_request(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        segments = url.path.split("/")[3 if url.path.startswith("/api/") else 4 :]
        namespace = ""
        if len(segments) > 2 and segments[0] == "namespaces":
            _, namespace, *segments = segments
        plural = segments[0] if segments else ""
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.request_counts[self.command, plural] += 1
        created_objects = self.server.created_objects
        if self.command == "GET" and len(segments) == 1:
            if "watch" in query:
                self._serve_watch(plural, query)
            else:
                self._serve_list(plural, namespace, query)
        elif self.command == "POST":
            created_objects[f"{url.path}/{json.loads(body)['metadata'].get('name')}"] = body
            self._send_json(HTTPStatus.CREATED, body)
        elif self.command != "PATCH" and url.path in created_objects:
            created_objects[url.path] = body or created_objects[url.path]
            self._send_json(HTTPStatus.OK, created_objects[url.path])
        else:
            self._send_json(HTTPStatus.NOT_FOUND, b'{"kind":"Status","code":404,"message":"not found"}')

    do_GET = do_POST = do_PUT = do_PATCH = _route_request

    def _send_json(self, status: HTTPStatus, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _filter_items(self, items: Iterable[str], namespace: str, query: Mapping[str, str]) -> Iterator[str]:
        """Yields the `items` that match `namespace` and the field selector, in the requested form."""
        if "status.podIP=" in query.get("fieldSelector", ""):
            return  # No pod has the address of the load generator.
        name = query.get("fieldSelector", "").partition("metadata.name=")[2]
        is_metadata_only = "as=PartialObjectMetadata" in self.headers.get("Accept", "")
        if not (namespace or name or is_metadata_only):
            yield from items
            return
        for item_json in items:
            metadata = json.loads(item_json)["metadata"]
            if namespace in ("", metadata.get("namespace")) and name in ("", metadata["name"]):
                yield json.dumps({"metadata": metadata}) if is_metadata_only else item_json

    def _serve_list(self, plural: str, namespace: str, query: Mapping[str, str]) -> None:
        collection = self.server.collections.get(plural, make_collection([]))
        start = int(query.get("continue", 0))
        end = min(collection.item_count, start + int(query.get("limit", collection.item_count)))
        page = map(collection.get_item_json, range(start, end))
        items = ",".join(self._filter_items(page, namespace, query))
        metadata = {
            "resourceVersion": str(self.server.resource_versions[plural]),
            "continue": str(end) if end < collection.item_count else "",
        }
        self._send_json(HTTPStatus.OK, f'{{"metadata":{json.dumps(metadata)},"items":[{items}]}}'.encode())

    def _serve_watch(self, plural: str, query: Mapping[str, str]) -> None:
        """Sends one event: an error after `expire_watches`, or a bookmark at the timeout."""
        self.send_response(HTTPStatus.OK)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        version = query["resourceVersion"]
        with self.server.version_changed:
            is_expired = self.server.version_changed.wait_for(
                lambda: self.server.resource_versions[plural] > int(version),
                timeout=int(query.get("timeoutSeconds", 300)),
            )
        bookmark = {"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": version}}}
        line = json.dumps(_EXPIRED_EVENT if is_expired else bookmark).encode() + b"\n"
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(line), line))


@contextlib.contextmanager
def start_fake_api_server(directory: Path, collections: Mapping[str, Collection]) -> Generator[FakeApiServer]:
    """Serves `collections` over TLS on loopback. The kubeconfig and certificate go in `directory`."""
    with FakeApiServer(directory, collections) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
