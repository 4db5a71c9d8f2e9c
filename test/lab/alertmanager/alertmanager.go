// Package alertmanager runs the real Prometheus Alertmanager on loopback, with clustering off and nobody to notify.
package alertmanager

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/test/lab"
)

// configuration has the inhibit rule of docs/receivers.md.
const configuration = `
route: {receiver: nobody}
receivers: [{name: nobody}]
inhibit_rules:
  - source_matchers: [alertname = UnstickHeartbeat]
    target_matchers: [alertname = UnstickDown]
    equal: [cluster]
`

// Server is one replica.
type Server struct {
	URL string

	t       testing.TB
	address string
	process *lab.Child
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, address: "127.0.0.1:" + lab.FreePort(t)}
	s.URL = "http://" + s.address
	s.Resume()
	return s
}

// Stop kills it, and with that it forgets its alerts.
func (s *Server) Stop() { s.process.Kill() }

// Resume starts it again at the same address.
func (s *Server) Resume() {
	s.t.Helper()
	dir := s.t.TempDir()
	file := filepath.Join(dir, "alertmanager.yml")
	if err := os.WriteFile(file, []byte(configuration), 0o600); err != nil {
		s.t.Fatal(err)
	}
	s.process = lab.StartChild(s.t, nil, lab.Program(s.t, "prometheus-alertmanager"),
		"--config.file="+file, "--storage.path="+dir, "--web.listen-address="+s.address, "--cluster.listen-address=")
	lab.WaitFor(s.t, "Alertmanager to start", func() bool {
		select {
		case <-s.process.Exited():
			s.t.Fatalf("Alertmanager stopped:\n%s", s.process.LogTail())
		default:
		}
		_, err := s.list()
		return err == nil
	})
}

// Alert is one that is firing.
type Alert struct {
	Labels, Annotations         map[string]string
	StartsAt, EndsAt, UpdatedAt time.Time
	// Status.State is active, or suppressed for one that notifies nobody.
	Status struct{ State string }
}

// Alerts returns those with the alertname.
func (s *Server) Alerts(name string) []Alert {
	s.t.Helper()
	alerts, err := s.list()
	if err != nil {
		s.t.Fatal(err)
	}
	return slices.DeleteFunc(alerts, func(alert Alert) bool { return alert.Labels["alertname"] != name })
}

func (s *Server) list() (alerts []Alert, err error) {
	response, err := http.Get(s.URL + "/api/v2/alerts")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&alerts)
	return alerts, err
}
