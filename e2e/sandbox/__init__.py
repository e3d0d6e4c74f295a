"""The processes behind the sandbox provider.

    supervisor     in the host's namespaces; owns the cgroups and cleans up
    └ hub          init of new PID, mount and network namespaces; control plane, DNS, relay
      └ node ...   init of namespaces nested in those; containerd, kubelet, kube-proxy

When the hub dies, the kernel ends every process under it, and the mounts and networks go with them.
"""
