// Package gitlab is a strict loopback stand-in for the repositories and merge requests of a GitLab server.
package gitlab

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// Token is the dummy credential.
const Token = "glpat-stand-in"

// Server holds projects. Its methods are safe for concurrent use.
type Server struct{ *gitrepo.Host }

// Start serves on a free loopback port. It has no way to merge or to move a branch, so a client that tries is at fault.
func Start() *Server {
	s := &Server{Host: gitrepo.StartHost(tracker.Vendor{Name: "GitLab", Failure: failure, Limited: limited}, "/-/merge_requests/")}
	s.handle("GET", "", tracker.GetProject, getProject)
	s.handle("GET", "/repository/branches/{branch}", tracker.GetBranch, getBranch)
	s.handle("DELETE", "/repository/branches/{branch}", tracker.DeleteBranch, deleteBranch)
	s.handle("GET", "/repository/tags/{tag}", tracker.GetBranch, getTag)
	s.handle("GET", "/repository/tree", tracker.GetTree, getTree, "ref", "recursive", "pagination")
	s.handle("GET", "/repository/blobs/{sha}/raw", tracker.GetBlob, getBlob)
	s.handle("GET", "/repository/archive.tar.gz", tracker.GetArchive, getArchive, "sha", "include_lfs_blobs")
	s.handle("POST", "/repository/commits", tracker.CreateBranch, createCommit)
	s.handle("GET", "/merge_requests", tracker.ListPullRequests, s.listMergeRequests, "source_branch", "state", "order_by", "sort", "per_page")
	s.handle("POST", "/merge_requests", tracker.CreatePullRequest, s.createMergeRequest)
	s.handle("GET", "/merge_requests/{iid}", tracker.GetPullRequest, s.getMergeRequest)
	return s
}

func (s *Server) handle(verb, path string, method tracker.Method, handler func(tracker.Request, *gitrepo.Repository) tracker.Reply, parameters ...string) {
	s.Handle(verb+" /api/v4/projects/{id}"+path, method, func(r tracker.Request) tracker.Reply {
		for name := range r.URL.Query() {
			if !slices.Contains(parameters, name) {
				return invalid("unknown parameter " + name)
			}
		}
		switch repository := s.Repositories[r.PathValue("id")]; {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			return failure(http.StatusUnauthorized)
		case repository == nil:
			return refuse(http.StatusNotFound, "404 Project Not Found")
		case verb == http.MethodPost && r.Header.Get("Content-Type") != "application/json":
			return invalid("the body is not marked as JSON")
		default:
			return handler(r, repository)
		}
	})
}

func getProject(_ tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	settings, visibility, level := repository.Settings(), "private", 30
	if settings.Public {
		visibility = "public"
	}
	if settings.ReadOnly {
		level = 20
	}
	return tracker.Reply{Status: http.StatusOK, Body: object{
		"id": 1, "path_with_namespace": repository.Name, "default_branch": gitrepo.DefaultBranch, "visibility": visibility,
		"archived": settings.Archived, "permissions": object{"project_access": object{"access_level": level}, "group_access": nil},
	}}
}

// object is JSON on its way out.
type object = map[string]any

func refuse(status int, message string) tracker.Reply {
	return tracker.Reply{Status: status, Body: object{"message": message}}
}

func failure(status int) tracker.Reply {
	return refuse(status, fmt.Sprintf("%d %s", status, http.StatusText(status)))
}

func invalid(why string) tracker.Reply {
	return tracker.Reply{Status: http.StatusBadRequest, Fault: why, Body: object{"error": why}}
}

// limited is the throttle in front of the API, which answers in plain text.
func limited(retryAfter time.Duration) tracker.Reply {
	reply := tracker.PlainVendor("").Limited(retryAfter)
	reply.Raw = []byte("Retry later\n")
	return reply
}
