// Package github is a strict loopback stand-in for GitHub Enterprise Server: the issues of one repository,
// and the contents and pull requests of those that AddRepository makes.
package github

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// The dummy credential, and the one repository.
const (
	Token      = "ghp_stand-in"
	Repository = "acme/ops"
)

const (
	api = "/api/v3"
	// creationsPerMinute is GitHub's secondary limit on new content.
	creationsPerMinute = 80
)

// Options adjusts a Server. The zero value is a private repository to which the token may write.
type Options struct {
	// ReadOnly leaves the token's user able to open and comment on issues, but not to label them.
	ReadOnly                             bool
	Public, Archived, IssuesOff, Renamed bool
}

// Server is one repository. Its methods are safe for concurrent use.
type Server struct {
	*gitrepo.Host
	options   Options
	creations []time.Time
	app       app
}

// Start serves an empty repository on a free loopback port.
func Start(options Options) *Server {
	s := &Server{Host: gitrepo.StartHost(tracker.Vendor{Name: "GitHub", Failure: failure, Limited: limited}, "/pull/"), options: options}
	s.Handle("GET "+api+"/repos/{owner}/{name}", tracker.GetProject, func(r tracker.Request) tracker.Reply {
		if s.Repositories[nameOf(r)] != nil {
			return s.inRepository(s.getGitRepository)(r)
		}
		return s.forIssues(s.getRepository)(r)
	})
	s.handle("GET", "/issues", tracker.ListIssues, s.listIssues)
	s.handle("POST", "/issues", tracker.CreateIssue, s.createIssue)
	s.handle("GET", "/issues/{number}", tracker.GetIssue, s.onIssue(s.getIssue))
	s.handle("PATCH", "/issues/{number}", tracker.ChangeState, s.onIssue(s.changeState))
	s.handle("GET", "/issues/{number}/comments", tracker.ListComments, s.onIssue(s.listComments))
	s.handle("POST", "/issues/{number}/comments", tracker.CreateComment, s.onIssue(s.createComment))
	s.ShowIssues("GET /"+Repository+"/issues/{key}", s.numbered)
	s.serveGit()
	s.serveApp()
	return s
}

func (s *Server) handle(verb, path string, method tracker.Method, handler func(tracker.Request) tracker.Reply) {
	s.Handle(verb+" "+api+"/repos/{owner}/{name}"+path, method, s.forIssues(handler))
}

func nameOf(r tracker.Request) string { return r.PathValue("owner") + "/" + r.PathValue("name") }

func (s *Server) forIssues(handler func(tracker.Request) tracker.Reply) func(tracker.Request) tracker.Reply {
	return func(r tracker.Request) tracker.Reply {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			return refuse(http.StatusUnauthorized, "Bad credentials")
		case nameOf(r) != Repository:
			return failure(http.StatusNotFound)
		case s.options.Renamed:
			return s.movedTo("/repositories/1")
		case s.options.IssuesOff && r.Method != tracker.GetProject:
			return refuse(http.StatusGone, "Issues are disabled for this repo")
		case s.options.Archived && r.Method.Writes():
			return refuse(http.StatusForbidden, "Repository was archived so is read-only.")
		}
		if r.Request.Method == http.MethodPost {
			if wait := s.spendCreation(); wait > 0 {
				return limited(wait)
			}
		}
		return handler(r)
	}
}

// spendCreation returns how long the caller must wait, if the minute's allowance is used up.
func (s *Server) spendCreation() time.Duration {
	now := time.Now()
	s.creations = slices.DeleteFunc(s.creations, func(at time.Time) bool { return now.Sub(at) >= time.Minute })
	if len(s.creations) >= creationsPerMinute {
		return s.creations[0].Add(time.Minute + time.Second).Sub(now)
	}
	s.creations = append(s.creations, now)
	return 0
}

func (s *Server) getRepository(tracker.Request) tracker.Reply {
	return tracker.Reply{Status: http.StatusOK, Body: object{
		"full_name": Repository, "private": !s.options.Public, "archived": s.options.Archived, "has_issues": !s.options.IssuesOff,
		"permissions": object{"pull": true, "triage": !s.options.ReadOnly, "push": !s.options.ReadOnly},
	}}
}

// object is JSON on its way out.
type object = map[string]any

func refuse(status int, message string) tracker.Reply {
	return tracker.Reply{Status: status, Body: object{"message": message, "documentation_url": "https://docs.github.com/rest"}}
}

func failure(status int) tracker.Reply { return refuse(status, http.StatusText(status)) }

func invalid(why string) tracker.Reply {
	return tracker.Reply{Status: http.StatusUnprocessableEntity, Fault: why, Body: object{
		"message": "Validation Failed", "errors": []object{{"resource": "Issue", "code": "custom", "message": why}},
	}}
}

// limited is a secondary limit, which comes as a 403 while the primary one still has room.
func limited(retryAfter time.Duration) tracker.Reply {
	reply := tracker.Reply{Status: http.StatusForbidden, Header: map[string]string{"X-RateLimit-Remaining": "4000"}, Body: object{
		"message":           "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
		"documentation_url": "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits",
	}}
	if retryAfter > 0 {
		reply.Header["Retry-After"] = strconv.Itoa(int(retryAfter.Seconds()))
	}
	return reply
}

func (s *Server) movedTo(path string) tracker.Reply {
	reply := failure(http.StatusMovedPermanently)
	reply.Header = map[string]string{"Location": s.URL + api + path}
	return reply
}
