package lab

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const logTailLines = 30

var errPortTaken = errors.New("a port was taken before its program could listen")

// process is one running program of the control plane.
type process struct {
	name    string
	logPath string
	command *exec.Cmd
	exited  chan struct{}
}

func startProcess(dir, path string, args ...string) (*process, error) {
	return startProcessWith(nil, dir, path, args...)
}

func startProcessWith(env []string, dir, path string, args ...string) (*process, error) {
	name := filepath.Base(path)
	log, err := os.Create(filepath.Join(dir, name+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	command := exec.Command(path, args...)
	command.Dir = dir
	command.Stdout, command.Stderr = log, log
	// The user's ETCD_*, proxy and in-cluster variables must not steer the lab.
	command.Env = append([]string{"HOME=" + dir}, env...)
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	watchdog, err := startWatchdog(command.Process.Pid)
	if err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
		return nil, fmt.Errorf("starting the watchdog of %s: %w", name, err)
	}

	p := &process{name: name, logPath: log.Name(), command: command, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = command.Wait()
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
	}()
	return p, nil
}

// startWatchdog kills pid when this process ends without its clean-up, as after
// a test timeout. However we die, the kernel closes the pipe that the shell reads.
func startWatchdog(pid int) (*exec.Cmd, error) {
	watchdog := exec.Command("sh", "-c", `read -r _; kill -9 "$0"`, strconv.Itoa(pid))
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	return watchdog, watchdog.Start()
}

func (p *process) stop() {
	_ = p.command.Process.Kill() // the data is thrown away, so a clean shutdown only costs time
	<-p.exited
}

func (p *process) waitHealthy(client *http.Client, url string) error {
	deadline := time.After(patience)
	for !healthy(client, url) {
		select {
		case <-p.exited:
			log := p.logTail()
			if strings.Contains(log, "address already in use") {
				return fmt.Errorf("%w:\n%s", errPortTaken, log)
			}
			return fmt.Errorf("%s stopped (%s); its log ends:\n%s", p.name, p.command.ProcessState, log)
		case <-deadline:
			return fmt.Errorf("%s was not ready after %s; its log ends:\n%s", p.name, patience, p.logTail())
		case <-time.After(pollInterval):
		}
	}
	return nil
}

func healthy(client *http.Client, url string) bool {
	response, err := client.Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode == http.StatusOK
}

func (p *process) logTail() string {
	log, err := os.ReadFile(p.logPath)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(string(log), "\n")
	return strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
}

// FreePort returns a loopback port that was free a moment ago.
func FreePort(t testing.TB) string {
	t.Helper()
	ports, err := freePorts(1)
	if err != nil {
		t.Fatal(err)
	}
	return ports[0]
}

// freePorts returns distinct loopback ports that were free a moment ago.
func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", loopback+":0")
		if err != nil {
			return nil, fmt.Errorf("finding a free port: %w", err)
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
