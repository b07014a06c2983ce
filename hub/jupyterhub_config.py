"""JupyterHub's settings for a knnlab class. Add your own authenticator, spawner and address."""

import sys

KERNEL_IDLE_SECONDS = 1800  # long enough for a proof on paper
SERVER_IDLE_SECONDS = 3600

c = get_config()  # noqa: F821 (JupyterHub supplies it)

# Otherwise each kernel would start a thread for every core, and the class would fight over them.
c.Spawner.environment = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
c.Spawner.start_timeout = c.Spawner.http_timeout = 180  # a whole class logs in at once

# The kernels hold most of the memory, and a tab that is left open must not keep one alive.
c.Spawner.args = [
    f"--MappingKernelManager.cull_idle_timeout={KERNEL_IDLE_SECONDS}",
    f"--MappingKernelManager.cull_interval={KERNEL_IDLE_SECONDS // 6}",
    "--MappingKernelManager.cull_connected=True",
]

c.JupyterHub.services = [
    {
        "name": "idle-culler",
        "command": [
            *(sys.executable, "-m", "jupyterhub_idle_culler"),
            f"--timeout={SERVER_IDLE_SECONDS}",
            f"--cull-every={SERVER_IDLE_SECONDS // 6}",
        ],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "services": ["idle-culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]
