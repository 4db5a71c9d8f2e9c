package gitlab

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

const (
	maxTitle       = 255
	maxDescription = 1 << 20
)

func (s *Server) describe(repository *gitrepo.Repository, request gitrepo.PullRequest) object {
	described := object{
		"iid": request.Number, "title": request.Title, "description": request.Body.Source, "state": string(request.State),
		"source_branch": request.Branch, "target_branch": request.Base, "source_project_id": 1, "target_project_id": 1,
		"has_conflicts": repository.Conflicts(request),
		"web_url":       fmt.Sprintf("%s/%s/-/merge_requests/%d", s.URL, repository.Name, request.Number),
	}
	if request.State == gitrepo.Open {
		described["state"] = "opened"
	}
	if request.FromFork {
		described["source_project_id"] = 2
	}
	return described
}

func (s *Server) getMergeRequest(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	request, found := repository.Numbered(r.PathValue("iid"))
	if !found {
		return failure(http.StatusNotFound)
	}
	return tracker.Reply{Status: http.StatusOK, Body: s.describe(repository, request)}
}

func (s *Server) listMergeRequests(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	query, listed := r.URL.Query(), []object{}
	for _, request := range repository.PullRequests() {
		if cmp.Or(query.Get("source_branch"), request.Branch) != request.Branch {
			continue
		}
		if described, state := s.describe(repository, request), cmp.Or(query.Get("state"), "all"); state == "all" || state == described["state"] {
			listed = append(listed, described)
		}
	}
	if query.Get("sort") != "asc" {
		slices.Reverse(listed)
	}
	return tracker.Reply{Status: http.StatusOK, Body: listed}
}

func (s *Server) createMergeRequest(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct {
		Title, Description string
		Source             string `json:"source_branch"`
		Target             string `json:"target_branch"`
		RemoveSource       bool   `json:"remove_source_branch"`
	}
	switch err, settings := r.Decode(&given), repository.Settings(); {
	case err != nil:
		return invalid(err.Error())
	case settings.ReadOnly || settings.Archived || settings.NoPullRequests:
		return failure(http.StatusForbidden)
	case strings.TrimSpace(given.Title) == "" || utf8.RuneCountInString(given.Title) > maxTitle || len(given.Description) > maxDescription:
		return invalid("the title is blank, or it or the description is too long")
	case repository.Head(given.Source) == "" || repository.Head(given.Target) == "":
		return tracker.Reply{Status: http.StatusBadRequest, Body: object{"message": object{"source_branch": []string{"does not exist"}}}}
	}
	for _, other := range repository.PullRequests() {
		if other.State == gitrepo.Open && !other.FromFork && other.Branch == given.Source && other.Base == given.Target {
			why := fmt.Sprintf("Another open merge request already exists for this source branch: !%d", other.Number)
			return tracker.Reply{Status: http.StatusConflict, Body: object{"message": []string{why}}}
		}
	}
	body := readMarkdown(given.Description)
	body.Live = append(body.Live, readMarkdown(given.Title).Live...)
	request := repository.Add(gitrepo.PullRequest{Branch: given.Source, Base: given.Target, Title: given.Title, Body: body})
	return tracker.Reply{Status: http.StatusCreated, Body: s.describe(repository, request)}
}

var (
	code = regexp.MustCompile("`[^`\n]+`")
	// live is a link, a mention, a reference to an issue, merge request, label, milestone, snippet or epic, or markup.
	live = regexp.MustCompile("https?://[^\\s<>]+|www\\.\\S+|[@#!~%$&][\\w\"]+|!?\\[.*?\\]|<[!/]?[a-zA-Z]+[ >]|`")
	// Quick actions and closing patterns are looked for in the source, so code does not shield them.
	quickAction = regexp.MustCompile(`(?m)^\s*/\w+`)
	closing     = regexp.MustCompile(`(?i)\b(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|implement(s|ed|ing)?):? +(issues? +)?(\S*#\d+|https?://\S+|[A-Z]\w+-\d+)`)
)

func readMarkdown(source string) tracker.Content {
	return tracker.Content{
		Source: source,
		Text:   strings.NewReplacer("**", "", "`", "").Replace(source),
		Live: slices.Concat(live.FindAllString(code.ReplaceAllString(source, " "), -1),
			quickAction.FindAllString(source, -1), closing.FindAllString(source, -1)),
	}
}
