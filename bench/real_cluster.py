"""A real etcd and kube-apiserver, with the project's CRDs."""

import contextlib
import http.client
import json
import ssl
import threading
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from bench import processes
from bench.scenario import BenchConfig, JsonObject


def get_collection_path(obj: JsonObject) -> str:
    """Returns the API path that `obj` is created under."""
    api_version, kind = obj["apiVersion"], obj["kind"].lower()
    root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
    scope = f"/namespaces/{namespace}" if (namespace := obj["metadata"].get("namespace")) else ""
    return f"{root}{scope}/{kind}{'es' if kind.endswith('s') else 's'}"


class Cluster:
    """An API client with one connection per thread."""

    def __init__(self, kubeconfig: Path) -> None:
        self.kubeconfig = kubeconfig
        config = json.loads(kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        self._address = urlsplit(cluster["server"]).netloc
        self._tls_context = ssl.create_default_context(cafile=cluster["certificate-authority"])
        token = config["users"][0]["user"]["token"]
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._thread_local = threading.local()

    def send_request(self, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        """Returns the HTTP status and the response body."""
        if not hasattr(self._thread_local, "connection"):
            self._thread_local.connection = http.client.HTTPSConnection(
                self._address, context=self._tls_context
            )
        self._thread_local.connection.request(method, path, body, self._headers)
        response = self._thread_local.connection.getresponse()
        return response.status, response.read()

    def create_object(self, obj: JsonObject) -> None:
        """Creates `obj` unless it already exists."""
        status, body = self.send_request("POST", get_collection_path(obj), json.dumps(obj).encode())
        if status not in (HTTPStatus.CREATED, HTTPStatus.CONFLICT):
            raise RuntimeError(f"cannot create {obj['kind']} {obj['metadata']['name']}: {body.decode()}")

    def create_objects(self, objects: Iterable[JsonObject], thread_count: int = 1) -> None:
        """Creates `objects`, in order if `thread_count` is 1."""
        with ThreadPoolExecutor(thread_count) as pool:
            list(pool.map(self.create_object, objects))

    @contextlib.contextmanager
    def create_temporary_objects(self, objects: Sequence[JsonObject]) -> Generator[None]:
        """Creates `objects` and deletes them on exit, except Namespaces, which no controller finalizes."""
        self.create_objects(objects)
        yield
        for obj in objects:
            if obj["kind"] != "Namespace":
                self.send_request("DELETE", f"{get_collection_path(obj)}/{obj['metadata']['name']}")


def make_namespace(name: str) -> JsonObject:
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


@contextlib.contextmanager
def start_control_plane(config: BenchConfig) -> Generator[Cluster]:
    with processes.start_process([config.build_directory / "usher_local_cluster"], pin_cpu=False) as launcher:
        launcher.wait_until("the kubeconfig", lambda: launcher.log_file.read_text().endswith("kubeconfig\n"))
        cluster = Cluster(Path(launcher.log_file.read_text().strip()))
        cluster.create_objects(map(make_namespace, ("usher-system", "koordinator-system")))
        yield cluster
