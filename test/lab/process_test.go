package lab

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAFailedStartShowsTheLog(t *testing.T) {
	failed, err := startProcess(t.TempDir(), "sh", "-c", "echo unknown flag >&2; exit 2")
	if err != nil {
		t.Fatal(err)
	}
	err = failed.waitHealthy(http.DefaultClient, "")
	if err == nil || !strings.Contains(err.Error(), "unknown flag") || errors.Is(err, errPortTaken) {
		t.Errorf("got %v, want the log and no retry", err)
	}
}

func TestALostPortIsRetried(t *testing.T) {
	paths := findPrograms(t)
	script := fmt.Sprintf(`#!/bin/sh
[ -e "$0.tried" ] && exec %q "$@"
: >"$0.tried"
echo "bind: address already in use"
exit 1`, paths.etcd)
	paths.etcd = filepath.Join(t.TempDir(), "etcd")
	if err := os.WriteFile(paths.etcd, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if running := len(startControlPlane(t, paths, Options{}).processes); running != 4 {
		t.Errorf("%d programs run, want 4", running)
	}
}

func TestChildrenDieWithTheTestProcess(t *testing.T) {
	const crash = "LAB_TEST_CRASH"
	if os.Getenv(crash) != "" {
		child := exec.Command("cat")
		child.Stdin, child.Stdout = os.Stdin, os.Stdout
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := startWatchdog(child.Process.Pid); err != nil {
			t.Fatal(err)
		}
		os.Exit(3)
	}

	// The child's input never ends, so it holds the output open until it is killed.
	input, inputWriter, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	defer inputWriter.Close()
	crashing := exec.Command(os.Args[0], "-test.run="+t.Name())
	crashing.Env, crashing.Stdin = append(os.Environ(), crash+"=1"), input
	var ended atomic.Bool
	go func() {
		_, _ = crashing.Output()
		ended.Store(true)
	}()
	WaitFor(t, "the child to die", ended.Load)
	if code := crashing.ProcessState.ExitCode(); code != 3 {
		t.Errorf("the crashing test exited with %d, want 3", code)
	}
}

// recorder notes how Program ends a test.
type recorder struct {
	testing.TB
	ending string
}

func (r *recorder) Skip(args ...any)  { r.ending = "skip: " + fmt.Sprint(args...) }
func (r *recorder) Fatal(args ...any) { r.ending = "fail: " + fmt.Sprint(args...) }

func TestAMissingProgram(t *testing.T) {
	for name, test := range map[string]struct{ ci, want string }{
		"skips the test":       {"", "skip: etcd is not on PATH: install micromamba"},
		"fails the test in CI": {"true", "fail: etcd is not on PATH: install micromamba"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PATH", t.TempDir())
			t.Setenv("CI", test.ci)
			result := &recorder{TB: t}
			Program(result, "etcd")
			if !strings.HasPrefix(result.ending, test.want) {
				t.Errorf("got %q, want it to start %q", result.ending, test.want)
			}
		})
	}
}
