package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/unstick-bot/unstick/bot/ticket/github"
	"github.com/unstick-bot/unstick/bot/ticket/jira"
	"github.com/unstick-bot/unstick/bot/ticket/servicenow"
)

// Tickets are the places where tickets can be opened.
type Tickets []TicketDestination

// TicketDestination is one project, repository or instance, which routes refer to by name. Its token is never in the file.
type TicketDestination struct {
	Name       string               `json:"name"`
	Jira       *jira.Settings       `json:"jira"`
	GitHub     *github.Settings     `json:"github"`
	ServiceNow *servicenow.Settings `json:"servicenow"`
	// TokenFile comes before TokenEnv, which defaults to JIRA_TOKEN, GITHUB_TOKEN or SERVICENOW_TOKEN.
	TokenFile string `json:"tokenFile"`
	TokenEnv  string `json:"tokenEnv"`
}

func (t Tickets) has(name string) bool {
	return slices.ContainsFunc(t, func(destination TicketDestination) bool { return destination.Name == name })
}

func (t Tickets) validate() error {
	for i, destination := range t {
		if t[:i].has(destination.Name) {
			return fmt.Errorf("[%d].name: %q is used twice", i, destination.Name)
		}
		if err := destination.validate(); err != nil {
			return fmt.Errorf("[%d].%w", i, err)
		}
	}
	return nil
}

var (
	variableName   = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)
	jiraProjectKey = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
	repositoryName = regexp.MustCompile(`^\w[\w.-]*/[\w.-]*\w[\w.-]*$`)
)

// errTokenEnv leaves the value out, in case it is the token itself.
var errTokenEnv = errors.New("tokenEnv: expected the name of an environment variable, such as OPS_TOKEN")

func (d TicketDestination) validate() error {
	switch {
	case d.Name == "":
		return errors.New("name: give the destination a name, for routes to refer to")
	case !exactlyOne(d.Jira != nil, d.GitHub != nil, d.ServiceNow != nil):
		return errors.New("jira: give one of jira, github and servicenow")
	case d.TokenEnv != "" && !variableName.MatchString(d.TokenEnv):
		return errTokenEnv
	case d.ServiceNow != nil:
		return validateServiceNow(d.ServiceNow)
	case d.Jira != nil:
		return validateJira(d.Jira)
	case !repositoryName.MatchString(d.GitHub.Repository):
		return errors.New("github.repository: expected owner/name, such as acme/ops")
	}
	return validateTrackerURL("github.url", d.GitHub.URL)
}

func validateJira(j *jira.Settings) error {
	switch {
	case j.URL == "":
		return errors.New("jira.url: give the site's address, such as https://acme.atlassian.net")
	case j.Email == "" && strings.Contains(j.URL, ".atlassian.net"):
		return errors.New("jira.email: Jira Cloud needs the address of the account that owns the token")
	case !jiraProjectKey.MatchString(j.Project):
		return fmt.Errorf("jira.project: %q is not a project key, such as the OPS of OPS-12", j.Project)
	}
	for _, label := range j.Labels {
		if label == "" || strings.ContainsFunc(label, unicode.IsSpace) {
			return fmt.Errorf("jira.labels: %q is not one word, as Jira's labels must be", label)
		}
	}
	for _, own := range []string{"project", "issuetype", "summary", "description", "labels"} {
		if j.Fields[own] != nil {
			return fmt.Errorf("jira.fields: Unstick sets %s itself; remove it", own)
		}
	}
	if j.TransitionFields["resolution"] != nil {
		return errors.New("jira.transitionFields: the resolution depends on how the incident ended; use jira.resolution and jira.unfixedResolution")
	}
	return cmp.Or(validateTrackerURL("jira.url", j.URL), validateTrackerURL("jira.apiURL", j.APIURL))
}

func validateServiceNow(s *servicenow.Settings) error {
	if s.URL == "" {
		return errors.New("servicenow.url: give the instance's address, such as https://acme.service-now.com")
	}
	for _, own := range servicenow.OwnFields {
		if _, given := s.Fields[own]; given {
			return fmt.Errorf("servicenow.fields: Unstick sets %s itself; remove it", own)
		}
	}
	return validateTrackerURL("servicenow.url", s.URL)
}

func validateTrackerURL(field, given string) error { return validateURL(field, given, true) }

// validateURL leaves the address out of its errors, in case there is a password in it.
func validateURL(field, given string, getsToken bool) error {
	address, err := url.Parse(given)
	switch {
	case given == "":
		return nil
	case err != nil || address.Host == "" || address.RawQuery != "" || address.Fragment != "":
		return fmt.Errorf("%s: expected the address of the server, such as https://example.com, with no query", field)
	case address.User != nil:
		return fmt.Errorf("%s: take the credentials out of the address, and use tokenFile or tokenEnv", field)
	case address.Scheme != "http" && address.Scheme != "https":
		return fmt.Errorf("%s: must start with https:// or http://", field)
	case getsToken && !mayCarryToken(address):
		return fmt.Errorf("%s: the token is sent there, so it must be https", field)
	}
	return nil
}

// Token reads the destination's token. It is called for each request, so a file that is rotated takes effect at once.
func (d TicketDestination) Token() (string, error) {
	variable := "GITHUB_TOKEN"
	if d.Jira != nil {
		variable = "JIRA_TOKEN"
	} else if d.ServiceNow != nil {
		variable = "SERVICENOW_TOKEN"
	}
	return configuredToken(d.TokenFile, d.TokenEnv, variable).read()
}
