package lab

import (
	"os"
	"testing"
)

// Child is a program that cannot outlive its test, even if it has been stopped by a signal.
type Child struct{ process *process }

// StartChild runs a program in a home folder of its own, with no other environment than env.
func StartChild(t testing.TB, env []string, path string, args ...string) *Child {
	t.Helper()
	started, err := startProcessWith(env, t.TempDir(), path, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(started.stop)
	return &Child{started}
}

// Signal fails if the program has ended.
func (c *Child) Signal(signal os.Signal) error { return c.process.command.Process.Signal(signal) }

// Kill returns once the program has ended.
func (c *Child) Kill() { c.process.stop() }

// Exited is closed once the program has ended.
func (c *Child) Exited() <-chan struct{} { return c.process.exited }

// LogTail returns the end of what the program has written.
func (c *Child) LogTail() string { return c.process.logTail() }

// PID identifies the running program.
func (c *Child) PID() int { return c.process.command.Process.Pid }

// LogPath names the file that holds all that the program has written.
func (c *Child) LogPath() string { return c.process.logPath }
