"""The kernel as jupyter_client drives it."""

import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import psutil
from jupyter_client import KernelManager
from jupyter_client.session import Session

PATIENCE = 120
ENDLESS = 'print("started")\nwhile True:\n    pass'


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Client(unittest.TestCase):
    def start(self, env=None, **options):
        self.manager = KernelManager(kernel_name="assay", **options)
        self.manager.start_kernel(env={**os.environ, **(env or {})})
        self.addCleanup(self.manager.shutdown_kernel, now=True)
        self.client = self.manager.client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.client.wait_for_ready(PATIENCE)

    def reply(self, request):
        while True:
            message = self.client.get_shell_msg(timeout=PATIENCE)
            if message["parent_header"]["msg_id"] == request:
                return message["content"]

    def outputs(self, request):
        """Yield what the request shows, until it is idle."""
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["content"].get("execution_state") == "idle":
                return
            if message["msg_type"] not in ("status", "execute_input"):
                yield {"type": message["msg_type"], **message["content"]}

    def execute(self, code):
        request = self.client.execute(code)
        return self.reply(request), list(self.outputs(request))

    def value(self, code):
        reply, outputs = self.execute(code)
        self.assertEqual(reply["status"], "ok", reply)
        return outputs[-1]["data"]["text/plain"]

    def start_endless_cell(self):
        request = self.client.execute(ENDLESS)
        self.assertEqual(next(self.outputs(request))["text"], "started\n")
        return request

    def test_interrupt_by_message_and_by_signal(self):
        self.start()
        self.execute("kept = 7")
        for interrupt in (self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT)):
            request = self.start_endless_cell()
            interrupt()
            self.assertIn("interrupt", str(self.reply(request)).lower())
            self.assertEqual(self.value("kept"), "7")

    def test_stop_on_error(self):
        self.start()
        for stop, status, value in ((True, "aborted", "0"), (False, "ok", "1")):
            self.execute("x = 0")
            failing = self.client.execute(ENDLESS, stop_on_error=stop)
            queued = self.client.execute("x = 1")
            next(self.outputs(failing))
            self.manager.interrupt_kernel()
            self.assertEqual([self.reply(failing)["status"], self.reply(queued)["status"]], ["error", status])
            self.assertEqual(self.value("x"), value)

    def test_display_updates(self):
        self.start()
        _, (first, second) = self.execute('display(1, id="n")\ndisplay(2, id="n")')
        self.assertEqual([first["type"], second["type"]], ["display_data", "update_display_data"])
        self.assertEqual(first["transient"]["display_id"], second["transient"]["display_id"])
        self.assertEqual(second["data"]["text/plain"], "2")

    def test_ten_thousand_lines_arrive_in_few_messages(self):
        self.start()
        _, outputs = self.execute("for n in range(10000):\n    print(n)")
        self.assertEqual("".join(output["text"] for output in outputs).split(), [str(n) for n in range(10000)])
        self.assertLess(len(outputs), 1000)

    def test_a_request_signed_with_another_key_is_not_run(self):
        self.start()
        self.execute("x = 0")
        Session(key=b"another").send(self.client.shell_channel.socket, "execute_request", {"code": "x = 1"})
        self.assertEqual(self.value("x"), "0")

    def test_variables_survive_errors(self):
        self.start()
        self.execute("kept = [1]")
        for code in ("1 // 0", "def (", "def f():\n    return f()\nf()", "list(range(1 << 40))", "kept.append(2)\nunknown"):
            reply, outputs = self.execute(code)
            self.assertEqual([reply["status"], outputs[-1]["type"]], ["error", "error"], code)
        self.assertEqual(self.value("kept"), "[1, 2]")

    def test_completion_counts_code_points(self):
        self.start()
        code = '["𝑥é", divm]'
        reply = self.reply(self.client.complete(code, len(code) - 1))
        self.assertEqual(code[: reply["cursor_start"]] + reply["matches"][0] + code[reply["cursor_end"] :], '["𝑥é", divmod]')

    def test_ipc_transport(self):
        self.start(transport="ipc", ip=self.enterContext(tempfile.TemporaryDirectory()) + "/kernel")
        self.assertEqual(self.value("1 + 1"), "2")

    def test_restart_forgets_variables(self):
        self.start()
        self.execute("x = 1")
        self.manager.restart_kernel()
        self.client.wait_for_ready(PATIENCE)
        reply, _ = self.execute("x")
        self.assertEqual([reply["status"], reply["execution_count"]], ["error", 1])

    def test_shutdown_during_a_cell_is_a_clean_exit(self):
        self.start()
        self.start_endless_cell()
        self.client.shutdown()
        self.assertEqual(self.client.get_control_msg(timeout=PATIENCE)["content"], {"status": "ok", "restart": False})
        self.assertEqual(self.manager.provisioner.process.wait(PATIENCE), 0)

    def test_no_child_outlives_its_cell(self):
        solver = Path("solver").absolute()
        solver.write_text('#!/bin/sh\nsleep 600 &\necho $$ $! > "$0.new"\nmv "$0.new" "$0.pids"\nwait\n')
        solver.chmod(0o755)
        pids = solver.with_suffix(".pids")
        self.start(env={"ASSAY_Z3": str(solver)})
        for end_cell in (self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGTERM)):
            request = self.client.execute("%version", stop_on_error=False)
            eventually(pids.exists)
            child, grandchild = map(int, pids.read_text().split())
            pids.unlink()
            end_cell()
            self.reply(request)
            eventually(lambda: has_ended(child) and has_ended(grandchild))

    def test_exits_when_its_launcher_is_killed(self):
        script = """if True:
            from jupyter_client.manager import start_new_kernel
            manager, _ = start_new_kernel(kernel_name="assay")
            print(manager.provisioner.pid, flush=True)
            input()"""
        with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as launcher:
            kernel = int(launcher.stdout.readline())
            self.assertFalse(has_ended(kernel))
            launcher.kill()
            eventually(lambda: has_ended(kernel))


unittest.main(verbosity=2)
