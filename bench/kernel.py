"""Print, as JSON, samples of each kernel's start (ms), round trip (ms) and memory (MB)."""

import json
import subprocess
import time

import psutil
import zmq
from jupyter_client import KernelManager

STARTS, CELLS, TIMEOUT_MS = 7, 200, 120_000


def connect(context, kind, manager, port):
    socket = context.socket(kind)
    socket.rcvtimeo = TIMEOUT_MS
    socket.reconnect_ivl = 1  # the default of 100 ms would be most of a quick start
    socket.connect(f"tcp://{manager.ip}:{port}")
    return socket


def measure(name, samples):
    """Use jupyter_client's session on plain sockets, which leaves out the client's fixed waits."""
    manager = KernelManager(kernel_name=name)
    manager.write_connection_file()
    session, context = manager.session, zmq.Context()
    shell = connect(context, zmq.DEALER, manager, manager.shell_port)
    iopub = connect(context, zmq.SUB, manager, manager.iopub_port)
    iopub.subscribe(b"")

    def receive(socket):
        return session.recv(socket, mode=0)[1]

    def run_cell():
        request = session.send(shell, "execute_request", {"code": "x = 1", "silent": False})
        assert receive(shell)["content"]["status"] == "ok"
        while True:
            message = receive(iopub)
            idle = message["content"].get("execution_state") == "idle"
            if idle and message["parent_header"]["msg_id"] == request["msg_id"]:
                return

    command = manager.format_kernel_cmd()
    began = time.perf_counter()
    kernel = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    try:
        session.send(shell, "kernel_info_request", {})
        assert receive(shell)["msg_type"] == "kernel_info_reply"
        samples["start"].append(1000 * (time.perf_counter() - began))
        while receive(iopub)["msg_type"] != "iopub_welcome":
            pass
        for _ in range(CELLS):
            began = time.perf_counter()
            run_cell()
            samples["trip"].append(1000 * (time.perf_counter() - began))
        samples["memory"].append(psutil.Process(kernel.pid).memory_info().rss / 1e6)
    finally:
        kernel.kill()
        kernel.wait()
        context.destroy(linger=0)
        manager.cleanup_connection_file()


results = {name: {"start": [], "trip": [], "memory": []} for name in ("assay", "python3")}
for _ in range(STARTS):
    for name, samples in results.items():
        measure(name, samples)
print(json.dumps(results))
