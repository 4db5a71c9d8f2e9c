package github

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// describePullRequest gives what a list shows, which is neither merged nor mergeable.
func (s *Server) describePullRequest(repository *gitrepo.Repository, request gitrepo.PullRequest) object {
	described := object{
		"number": request.Number, "title": request.Title, "body": request.Body.Source, "state": "open", "merged_at": nil,
		"html_url": fmt.Sprintf("%s/%s/pull/%d", s.URL, repository.Name, request.Number),
		"base":     object{"ref": request.Base, "repo": object{"id": 1}},
		"head":     object{"ref": request.Branch, "repo": object{"id": 1}},
	}
	if request.FromFork {
		described["head"] = object{"ref": request.Branch, "repo": object{"id": 2}}
	}
	if request.State != gitrepo.Open {
		described["state"] = "closed"
	}
	if request.State == gitrepo.Merged {
		described["merged_at"] = time.Now()
	}
	return described
}

func (s *Server) getPullRequest(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	request, found := repository.Numbered(r.PathValue("number"))
	if !found {
		return failure(http.StatusNotFound)
	}
	described := s.describePullRequest(repository, request)
	described["merged"], described["mergeable"], described["mergeable_state"] = request.State == gitrepo.Merged, true, "clean"
	if repository.Conflicts(request) {
		described["mergeable"], described["mergeable_state"] = false, "dirty"
	}
	return ok(described)
}

func (s *Server) listPullRequests(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	query := r.URL.Query()
	// GitHub ignores a head that has no owner.
	_, branch, filtered := strings.Cut(query.Get("head"), ":")
	var listed []object
	for _, request := range repository.PullRequests() {
		described, state := s.describePullRequest(repository, request), cmp.Or(query.Get("state"), "open")
		if (state == "all" || state == described["state"]) && (!filtered || request.Branch == branch) {
			listed = append(listed, described)
		}
	}
	if query.Get("direction") != "asc" {
		slices.Reverse(listed)
	}
	return s.page(r, listed)
}

func (s *Server) createPullRequest(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct{ Title, Body, Head, Base string }
	err := r.Decode(&given)
	isOpen := func(other gitrepo.PullRequest) bool {
		return other.State == gitrepo.Open && !other.FromFork && other.Branch == given.Head && other.Base == given.Base
	}
	// These can happen to a correct client.
	rejected := func(why string) tracker.Reply {
		reply := invalid(why)
		reply.Fault = ""
		return reply
	}
	switch head, base := repository.Head(given.Head), repository.Head(given.Base); {
	case err != nil:
		return invalid(err.Error())
	case strings.TrimSpace(given.Title) == "" || utf8.RuneCountInString(given.Title) > maxTitle:
		return invalid("title is blank or too long (maximum is 256 characters)")
	case utf8.RuneCountInString(given.Body) > maxBody:
		return invalid("body is too long (maximum is 65536 characters)")
	case head == "" || base == "":
		return rejected("head or base invalid")
	case head == base:
		return invalid("No commits between " + given.Base + " and " + given.Head)
	case slices.ContainsFunc(repository.PullRequests(), isOpen):
		return rejected("A pull request already exists for " + r.PathValue("owner") + ":" + given.Head + ".")
	}
	if wait := s.spendCreation(); wait > 0 {
		return limited(wait)
	}
	body := readMarkdown(given.Body)
	body.Live = append(body.Live, readMarkdown(given.Title).Live...)
	request := repository.Add(gitrepo.PullRequest{Branch: given.Head, Base: given.Base, Title: given.Title, Body: body})
	return created(s.describePullRequest(repository, request))
}
