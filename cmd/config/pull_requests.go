package config

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/unstick-bot/unstick/githost/github"
	"github.com/unstick-bot/unstick/remediate/pullrequest"
)

var projectPath = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)+$`)

func (c *Config) validatePullRequests() error {
	for i := range c.PullRequests.Repositories {
		if err := validateHost(&c.PullRequests.Repositories[i]); err != nil {
			return fmt.Errorf("repositories[%d].%w", i, err)
		}
	}
	return c.PullRequests.Validate(c.ClusterNames())
}

func validateHost(r *pullrequest.Repository) error {
	switch {
	case !exactlyOne(r.GitHub != nil, r.GitLab != nil):
		return errors.New("github: give one of github and gitlab")
	case r.TokenEnv != "" && !variableName.MatchString(r.TokenEnv):
		return errTokenEnv
	case r.GitLab != nil && !projectPath.MatchString(r.GitLab.Project):
		return errors.New("gitlab.project: expected its whole path, such as acme/platform/deploy")
	case r.GitLab != nil:
		return validateTrackerURL("gitlab.url", r.GitLab.URL)
	case !repositoryName.MatchString(r.GitHub.Repository):
		return errors.New("github.repository: expected owner/name, such as acme/deploy")
	case r.GitHub.AppID < 0:
		return errors.New("github.appID: expected the number on the App's settings page")
	}
	return validateTrackerURL("github.url", r.GitHub.URL)
}

// RepositorySecret reads a repository's token, or its App's private key. It is called for each use, so a rotated file takes effect at once.
func RepositorySecret(r *pullrequest.Repository) (string, error) {
	switch {
	case r.GitLab != nil:
		return configuredToken(r.TokenFile, r.TokenEnv, "GITLAB_TOKEN").read()
	case r.GitHub.AppID == 0:
		return configuredToken(r.TokenFile, r.TokenEnv, "GITHUB_TOKEN").read()
	}
	from := configuredToken(r.TokenFile, r.TokenEnv, "GITHUB_APP_KEY")
	if !from.given() {
		return "", fmt.Errorf("the App's private key is missing; set %s, which the chart takes from that key of tokenSecret, or tokenFile", from.variable)
	}
	key, err := from.content()
	if err == nil {
		_, err = github.ParsePrivateKey(string(key))
	}
	return string(key), err
}
