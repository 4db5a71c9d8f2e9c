package oncall

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/scenario"
)

// Follow pastes into a shell the finding's first command that holds the phrase, and returns what it printed.
func (c *Case) Follow(finding diagnose.Finding, phrase string) string {
	c.t.Helper()
	return c.Shell(c.commandWith(finding, phrase))
}

// Edit runs the finding's `kubectl edit`, and makes in the editor the change that a sed script describes.
func (c *Case) Edit(finding diagnose.Finding, script string) {
	c.t.Helper()
	editor := filepath.Join(c.t.TempDir(), "editor")
	if err := os.WriteFile(editor, []byte("sed -i -E "+shellescape.Quote(script)+` "$1"`), 0o600); err != nil {
		c.t.Fatal(err)
	}
	if output := c.Shell("KUBE_EDITOR='sh " + editor + "' " + c.commandWith(finding, " edit ")); !strings.Contains(output, "edited") {
		c.t.Fatalf("%s changed nothing: %s", script, output)
	}
}

func (c *Case) commandWith(finding diagnose.Finding, phrase string) string {
	c.t.Helper()
	for _, advice := range finding.Advice {
		if command := advice.Command.String(); strings.Contains(command, phrase) {
			return command
		}
	}
	c.t.Fatalf("no advised command holds %q:\n%s", phrase, scenario.Render(c.t, []diagnose.Finding{finding}))
	return ""
}

// Shell runs a command with the real kubectl pointed at the lab, and fails the test if it fails.
func (c *Case) Shell(command string) string {
	c.t.Helper()
	lab.Program(c.t, "kubectl")
	shell := exec.CommandContext(c.t.Context(), "sh", "-c", command)
	// The lab's folder takes kubectl's cache.
	shell.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig, "HOME="+filepath.Dir(c.Kubeconfig))
	output, err := shell.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// Create applies manifests, with the case's name in place of each $CASE.
func (c *Case) Create(manifests string) {
	c.t.Helper()
	c.Apply(c.t, strings.ReplaceAll(manifests, "$CASE", c.Name))
}
