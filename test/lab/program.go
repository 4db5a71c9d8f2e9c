package lab

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH. If there is none it skips the
// test, or fails it with CI=true, so that CI cannot pass by testing less.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		return path
	}
	Missing(t, fmt.Sprintf("%s is not on PATH: %s", name, installAdvice(name)))
	return ""
}

// Missing ends a test that lacks something which it needs, in the way that Program does.
func Missing(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(message)
	} else {
		t.Skip(message)
	}
}

func installAdvice(name string) string {
	switch name {
	case "etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl":
		return "install micromamba and run `make test`, which fetches it from conda-forge into .tools/bin"
	case "qemu-system-x86_64":
		return "install QEMU (on Debian: apt-get install qemu-system-x86)"
	default:
		return "install it with your package manager"
	}
}
