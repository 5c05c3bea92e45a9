"""Jupyter's own test suite for kernels. Its tests of the pager and clear_output do not apply."""

import unittest
from unittest import mock

import jupyter_kernel_test as suite

suite.TIMEOUT = PATIENCE = 120


class Kernel(suite.KernelTests):
    kernel_name = "assay"
    language_name = "starlark"
    file_extension = ".star"
    code_hello_world = 'print("hello, world")'
    code_stderr = 'print("x" * 2000000)'  # the notice that output was cut
    completion_samples = [
        {"text": "divm", "matches": ["divmod"]},
        {"text": '"𝑥é" and math.sqr', "matches": ["sqrt"]},
    ]
    complete_code_samples = ["1", "x = [1, 2]", "def f():\n    return 1\n\n"]
    incomplete_code_samples = ["x = [1,", "def f():", 'x = """text']
    invalid_code_samples = ["x = = 1", ")"]
    code_generate_error = 'fail("on purpose")'
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": "pow(2, 64)", "result": "18446744073709551616"},
    ]
    code_display_data = [{"code": 'display(markdown("*text*"))', "mime": "text/markdown"}]
    code_history_pattern = "6 ? 7*"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "divmod"

    def execute_helper(self, code, **options):
        """The suite waits 0.1 s for each output, which a busy machine can miss."""
        channel = self.kc.iopub_channel
        receive = channel.get_msg
        with mock.patch.object(channel, "get_msg", lambda timeout: receive(timeout=PATIENCE)):
            return super().execute_helper(code, **{"timeout": PATIENCE, **options})


class Welcome(suite.IopubWelcomeTests):
    kernel_name = "assay"
    support_iopub_welcome = True


unittest.main(verbosity=2)
