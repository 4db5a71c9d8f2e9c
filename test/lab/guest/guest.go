// Package guest runs a lab that has one real node: a kubelet and containerd in a QEMU guest, under software
// emulation. The guest keeps the kubelet's cgroups and sysctls off the host, and its network reaches only the
// API server and the loopback ports that a test names.
package guest

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/test/lab"
)

const (
	// NodeName names the real node.
	NodeName = "node-1"
	// HostIP is the address at which the node and its pods reach Options.Ports.
	HostIP = "10.0.0.4"
	// Busybox names an image that is already on the node. It runs as root, and by default sleeps until SIGTERM.
	Busybox = "registry.example.com/busybox:1"

	// The guest's network is the lab's Service range. QEMU takes .2 and .3, and pods get .32 and up.
	network = "10.0.0.0/24"
	nodeIP  = "10.0.0.15"

	// patience is long enough for an emulated CPU on a loaded machine; only a failing test spends it.
	patience     = 10 * time.Minute
	pollInterval = time.Second
)

// Options says what the node has beyond a kubelet, containerd and the Busybox image.
type Options struct {
	// Images holds the paths of OCI or Docker archives to import. Each image keeps the name in its archive.
	Images []string
	// Ports maps a port of HostIP to the loopback port of the host that it leads to.
	Ports map[int]int
	// Files holds the content of more files on the node, by absolute path. One that is also in this package's folder "files" is added to its end.
	Files map[string]string
}

// Guest is a lab with a real node. Do not call RunPods on it.
type Guest struct {
	*lab.Lab
	qemu *lab.Child
}

// Start runs a control plane and a node until the test ends, and returns once the node is Ready.
// See lab.Program for what happens when QEMU, or what scripts/guest.sh builds, is missing.
func Start(t testing.TB, options Options) *Guest {
	t.Helper()
	qemu, built := lab.Program(t, "qemu-system-x86_64"), builtDir(t)
	g := &Guest{Lab: lab.StartWith(t, lab.Options{RealKubelet: true})}

	// The API server tries a node's host name first, and so reaches the kubelet through QEMU's forwarded port.
	g.AddNode(t, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: NodeName},
		Status: corev1.NodeStatus{
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: nodeIP}, {Type: corev1.NodeHostName, Address: "127.0.0.1"}},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionFalse}},
		},
	})

	kubeletPort, dir := lab.FreePort(t), t.TempDir()
	disk := filepath.Join(dir, "files.tar")
	if err := os.WriteFile(disk, g.files(t, options, kubeletPort), 0o600); err != nil {
		t.Fatal(err)
	}
	// With norandmaps a program has the same addresses each time it runs, so QEMU need not translate it again.
	g.qemu = lab.StartChild(t, []string{"TMPDIR=" + dir}, qemu,
		"-accel", "tcg", "-cpu", "qemu64,+rdrand", "-m", "3G",
		"-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot",
		"-kernel", filepath.Join(built, "kernel"), "-initrd", filepath.Join(built, "initramfs"),
		"-append", "console=ttyS0 loglevel=3 panic=-1 mitigations=off tsc=reliable no_timer_check cryptomgr.notests init_on_alloc=0 norandmaps",
		"-drive", "if=virtio,format=raw,snapshot=on,file="+filepath.Join(built, "root.img"),
		"-drive", "if=virtio,format=raw,readonly=on,file="+disk,
		"-device", "virtio-net-pci,netdev=lab,romfile=", "-netdev", g.netdev(t, built, options.Ports, kubeletPort),
	)
	g.WaitFor(t, "the real node to be Ready", func() bool {
		node, err := g.Client.CoreV1().Nodes().Get(t.Context(), NodeName, metav1.GetOptions{})
		return err == nil && slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
	})
	return g
}

// netdev describes a network that reaches nothing but what it forwards.
func (g *Guest) netdev(t testing.TB, built string, ports map[int]int, kubeletPort string) string {
	t.Helper()
	server, err := url.Parse(g.Config.Host)
	if err != nil {
		t.Fatal(err)
	}
	// QEMU's other form of guestfwd carries only one connection.
	netcat := fmt.Sprintf("cmd:'%s' nc 127.0.0.1", filepath.Join(built, "busybox"))
	settings := []string{
		"user", "id=lab", "restrict=on", "ipv6=off", "net=" + network,
		fmt.Sprintf("hostfwd=tcp:127.0.0.1:%s-%s:%[1]s", kubeletPort, nodeIP),
		fmt.Sprintf("guestfwd=tcp:%s:443-%s %s", lab.ServiceIP, netcat, server.Port()),
	}
	for from, to := range ports {
		settings = append(settings, fmt.Sprintf("guestfwd=tcp:%s:%d-%s %d", HostIP, from, netcat, to))
	}
	return strings.Join(settings, ",")
}

// WaitFor is lab.WaitFor at the pace of an emulated node. It fails at once if the guest stops.
func (g *Guest) WaitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.After(patience)
	for !done() {
		select {
		case <-g.qemu.Exited():
			t.Fatalf("the guest stopped during the wait for %s; its console ends:\n%s", what, g.qemu.LogTail())
		case <-deadline:
			t.Fatalf("waited %s for %s; the guest's console ends:\n%s", patience, what, g.qemu.LogTail())
		case <-time.After(pollInterval):
		}
	}
}

// builtDir finds what scripts/guest.sh has built, from any package's folder.
func builtDir(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		built := filepath.Join(dir, ".cache", "guest")
		if _, err := os.Stat(filepath.Join(built, "stamp")); err == nil {
			return built
		}
	}
	lab.Missing(t, "the real node is not in .cache/guest: run `make test-node`, which builds it from Debian's packages")
	return ""
}
