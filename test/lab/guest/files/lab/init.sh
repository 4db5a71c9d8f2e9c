# The guest's first process. When it ends QEMU exits, with no kernel panic to push the reason off the console.
set -e
trap 'reboot -f' EXIT
export PATH=/usr/bin:/usr/sbin
. /lab/environment

busybox mount -t proc proc /proc
busybox mount -t sysfs sys /sys
busybox mount -t cgroup2 cgroup /sys/fs/cgroup
busybox mount -t devtmpfs dev /dev
busybox mount -t tmpfs run /run
mkdir -p /dev/pts /dev/shm /var/log
busybox mount -t devpts pts /dev/pts
busybox mount --make-rshared /
hostname "$NODE_NAME"
echo 00000000000000000000000000000001 >/etc/machine-id

# Pods share a bridge with eth0, so they reach QEMU's forwarded addresses with no kube-proxy.
ip link set lo up
ip link add cni0 type bridge
ip link set cni0 address "$(cat /sys/class/net/eth0/address)"
ip link set eth0 master cni0
ip link set eth0 up
ip link set cni0 up
ip address add "$NODE_IP/24" dev cni0
ip route add default via 10.0.0.2

containerd --log-level=warn &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.2; done
for archive in /lab/images/*; do
  ctr --namespace=k8s.io --connect-timeout=2m images import "$archive"
done

# With an external cloud provider, the kubelet keeps the addresses that its Node was created with.
kubelet --config=/lab/kubelet.yaml --kubeconfig=/lab/kubeconfig.yaml --cloud-provider=external \
  --node-ip="$NODE_IP" --port="$KUBELET_PORT" --housekeeping-interval=30s
