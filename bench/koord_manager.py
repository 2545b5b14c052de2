"""Runs a koord-manager binary with its webhooks and none of its controllers."""

import contextlib
import tempfile
from collections.abc import Generator

from bench import processes
from bench.processes import Server
from bench.real_cluster import Cluster
from bench.scenario import BenchConfig, JsonObject

FEATURE_GATES = "NodeMutatingWebhook=true,ConfigMapValidatingWebhook=true"
NAMESPACE = "reviewed-by-koord-manager"  # The only namespace that its pod webhooks select.


def _make_webhook_configuration(phase: str, path: str, *, register_webhook: bool) -> JsonObject:
    webhook = {
        "name": "pods.koordinator.sh",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": NAMESPACE}},
        # koord-manager replaces clientConfig with its own address.
        "clientConfig": {"service": {"namespace": "koordinator-system", "name": "webhook", "path": path}},
        "rules": [
            {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}
        ],
    }
    return {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": f"{phase.title()}WebhookConfiguration",
        "metadata": {"name": f"koordinator-{phase}-webhook-configuration"},
        "webhooks": [webhook] if register_webhook else [],
    }


@contextlib.contextmanager
def start_server(
    config: BenchConfig, cluster: Cluster, *, register_webhooks: bool = False
) -> Generator[Server]:
    """Yields a ready koord-manager.

    Unless `register_webhooks` is set, its webhook configurations are empty, so usher does not yield to it.
    """
    port, probe_port = processes.find_free_port(), processes.find_free_port()
    command = [
        str(config.koord_manager_binary),
        f"--kubeconfig={cluster.kubeconfig}",
        f"--feature-gates={FEATURE_GATES}",
        *("--controllers=", "--v=0", "--enable-leader-election=false", "--enable-pprof=false"),
        f"--metrics-addr=127.0.0.1:{processes.find_free_port()}",
        f"--health-probe-addr=127.0.0.1:{probe_port}",
    ]
    configurations = [
        _make_webhook_configuration("mutating", "/mutate-pod", register_webhook=register_webhooks),
        _make_webhook_configuration("validating", "/validate-pod", register_webhook=register_webhooks),
    ]
    with (
        cluster.create_temporary_objects(configurations),
        tempfile.TemporaryDirectory() as certificate_directory,
    ):
        environment = {
            "GOMAXPROCS": "1",
            "WEBHOOK_HOST": "localhost",
            "WEBHOOK_PORT": str(port),
            "WEBHOOK_CERT_DIR": certificate_directory,
        }
        with processes.start_process(command, port, probe_port, environment=environment) as server:
            server.wait_for_readiness()
            yield server
