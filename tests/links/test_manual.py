"""docs/scada.md, run as an integrator would, on ports that are free."""

import os
import re
import signal
import subprocess
from contextlib import suppress

from faultgas.links.monitors import load_monitors
from faultgas.links.registers import register_map
from tests.support import BIN, ROOT, free_port, program

PAGE = (ROOT / "docs/scada.md").read_text()


def test_ten_minutes_from_a_simulated_monitor_to_an_alarm(tmp_path):
    for name in ("curl", "mbpoll", "mosquitto_sub"):
        program(name)
    broker = os.path.dirname(program("mosquitto", "/usr/sbin"))  # noqa: PTH120
    blocks = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    script = "".join(blocks).replace("--arc-after 60", "--arc-after 15") + "kill $(jobs -p)\nwait\n"
    ports = {port: str(free_port()) for port in ("1883", "5020", "5502", "8000")}
    script = re.sub(rf"\b({'|'.join(ports)})\b", lambda port: ports[port[0]], script)
    env = os.environ | {"PATH": f"{BIN}:{broker}:{os.environ['PATH']}", "no_proxy": "*"}
    with (tmp_path / "said").open("w") as output:
        shell = subprocess.Popen(
            ["bash", "-ec", script], cwd=tmp_path, env=env, stdout=output, start_new_session=True
        )
    try:
        assert shell.wait(180) == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    said = (tmp_path / "said").read_text()
    for expected in (
        r'\{"asset":"T1","h2":',
        r'"type":"alarm\.raised".*"priority":"urgent"',
        r"\[0\]:\s+3\n\[1\]:\s+3\n\[2\]:\s+0\n\[3\]:\s+1\n",
        r"\nT1,3,3,0,1,",
        r'"state":"acknowledged"',
        r'\{"asset":"T2","priority":0,',
        rf"\nT2,priority,{ports['5502']},100,300101,uint16",
    ):
        assert re.search(expected, said), said


def test_the_example_file_loads(tmp_path):
    (tmp_path / "monitors.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])
    assert len(load_monitors(tmp_path / "monitors.toml")) == 2


def test_the_table_of_points_has_the_codes_and_offsets_that_are_served():
    served = {row[1]: row for row in register_map({"T1": 0}, 502)}
    documented = re.findall(r"^\| `(\w+)`[^|]*\| (\d+) \| (\w+) \| (.*) \|$", PAGE, re.MULTILINE)
    assert len(documented) == 10
    for name, offset, kind, meaning in documented:
        assert (int(offset), kind) == (served[name][3], served[name][5])
        if meaning.startswith("0 "):
            assert meaning == served[name][7]
