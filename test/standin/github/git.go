package github

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

type gitHandler func(tracker.Request, *gitrepo.Repository) tracker.Reply

// serveGit has no way to move a ref or to merge, so a client that tries is at fault.
func (s *Server) serveGit() {
	handle := func(verb, path string, method tracker.Method, handler gitHandler) {
		s.Handle(verb+" "+api+"/repos/{owner}/{name}"+path, method, s.inRepository(handler))
	}
	handle("GET", "/git/ref/{ref...}", tracker.GetBranch, getRef)
	handle("POST", "/git/refs", tracker.CreateBranch, createRef)
	handle("DELETE", "/git/refs/heads/{branch...}", tracker.DeleteBranch, deleteRef)
	handle("GET", "/git/commits/{sha}", tracker.GetCommit, getCommit)
	handle("POST", "/git/commits", tracker.CreateObject, createCommit)
	handle("GET", "/git/trees/{sha}", tracker.GetTree, getTree)
	handle("POST", "/git/trees", tracker.CreateObject, createTree)
	handle("GET", "/git/blobs/{sha}", tracker.GetBlob, getBlob)
	handle("POST", "/git/blobs", tracker.CreateObject, createBlob)
	handle("GET", "/tarball/{sha}", tracker.GetArchive, s.linkToArchive)
	handle("GET", "/pulls", tracker.ListPullRequests, s.listPullRequests)
	handle("POST", "/pulls", tracker.CreatePullRequest, s.createPullRequest)
	handle("GET", "/pulls/{number}", tracker.GetPullRequest, s.getPullRequest)
	s.Handle("GET /_codeload/{owner}/{name}/legacy.tar.gz/{sha}", tracker.GetArchive, s.getArchive)
}

func (s *Server) inRepository(handler gitHandler) func(tracker.Request) tracker.Reply {
	return func(r tracker.Request) tracker.Reply {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		scope, ofApp := s.app.tokens[token]
		repository := s.Repositories[nameOf(r)]
		switch {
		case token != Token && !ofApp:
			return refuse(http.StatusUnauthorized, "Bad credentials")
		case repository == nil, ofApp && !slices.Contains(scope, r.PathValue("name")):
			return failure(http.StatusNotFound)
		case !r.Method.Writes():
			return handler(r, repository)
		}
		switch settings := repository.Settings(); {
		case settings.Archived:
			return refuse(http.StatusForbidden, "Repository was archived so is read-only.")
		case settings.ReadOnly, settings.NoPullRequests && r.Method == tracker.CreatePullRequest:
			return refuse(http.StatusForbidden, "Resource not accessible by personal access token")
		}
		return handler(r, repository)
	}
}

func (s *Server) getGitRepository(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	settings, hasRole := repository.Settings(), r.Header.Get("Authorization") == "Bearer "+Token
	return ok(object{
		"full_name": repository.Name, "private": !settings.Public, "archived": settings.Archived, "has_issues": true,
		"default_branch": gitrepo.DefaultBranch, "permissions": object{"pull": hasRole, "push": hasRole && !settings.ReadOnly},
	})
}

func ok(body object) tracker.Reply      { return tracker.Reply{Status: http.StatusOK, Body: body} }
func created(body object) tracker.Reply { return tracker.Reply{Status: http.StatusCreated, Body: body} }

func getRef(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	ref := "refs/" + r.PathValue("ref")
	if id := repository.Resolve(ref); id != "" {
		return ok(object{"ref": ref, "object": object{"type": "commit", "sha": id}})
	}
	return failure(http.StatusNotFound)
}

func createRef(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct{ Ref, SHA string }
	err := r.Decode(&given)
	switch branch, isBranch := strings.CutPrefix(given.Ref, "refs/heads/"); {
	case err != nil || !isBranch || !repository.Has("commit", given.SHA):
		return invalid("expected the whole name of a branch, and a commit")
	case repository.Head(branch) != "":
		return refuse(http.StatusUnprocessableEntity, "Reference already exists")
	case repository.Protects(branch) || repository.CreateBranch(branch, given.SHA) != nil:
		return refuse(http.StatusUnprocessableEntity, "Reference update failed")
	}
	return created(object{"ref": given.Ref, "object": object{"type": "commit", "sha": given.SHA}})
}

func deleteRef(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	switch branch := r.PathValue("branch"); {
	case branch == gitrepo.DefaultBranch:
		return invalid("Cannot delete the default branch")
	case repository.Head(branch) == "":
		return refuse(http.StatusUnprocessableEntity, "Reference does not exist")
	case repository.Protects(branch):
		return refuse(http.StatusUnprocessableEntity, "Cannot delete this protected branch")
	default:
		repository.DeleteBranch(branch)
		return tracker.Reply{Status: http.StatusNoContent}
	}
}

func getCommit(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	id := r.PathValue("sha")
	if !repository.Has("commit", id) {
		return failure(http.StatusNotFound)
	}
	tree, message := repository.Describe(id)
	return ok(object{"sha": id, "tree": object{"sha": tree}, "message": strings.TrimSpace(message)})
}

func createCommit(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct {
		Message, Tree string
		Parents       []string
	}
	if err := r.Decode(&given); err != nil || given.Message == "" || !repository.Has("tree", given.Tree) {
		return invalid("expected a message, a tree and parents")
	}
	id, err := repository.WriteCommit(given.Tree, given.Message, given.Parents...)
	if err != nil {
		return invalid(err.Error())
	}
	return created(object{"sha": id})
}

const maxTreeEntries = 100_000

func getTree(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	// Any value of recursive, even false, turns it on.
	entries, err := repository.List(r.PathValue("sha"), r.URL.Query().Has("recursive"))
	if err != nil {
		return failure(http.StatusNotFound)
	}
	var listed []object
	for _, entry := range entries[:min(len(entries), maxTreeEntries)] {
		listed = append(listed, object{"path": entry.Path, "mode": entry.Mode, "type": entry.Type, "sha": entry.ID})
	}
	return ok(object{"sha": r.PathValue("sha"), "tree": listed, "truncated": len(entries) > maxTreeEntries})
}

func createTree(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct {
		Base string `json:"base_tree"`
		Tree []struct{ Path, Mode, Type, SHA string }
	}
	if err := r.Decode(&given); err != nil || !repository.Has("tree", given.Base) {
		return invalid("expected entries, and a base_tree, without which every other file would be deleted")
	}
	var entries []gitrepo.Entry
	for _, entry := range given.Tree {
		if !repository.Has(entry.Type, entry.SHA) {
			return invalid("tree.sha " + entry.SHA + " is not a valid " + entry.Type)
		}
		entries = append(entries, gitrepo.Entry{Mode: entry.Mode, ID: entry.SHA, Path: entry.Path})
	}
	id, err := repository.WriteTree(given.Base, entries)
	if err != nil {
		return invalid(err.Error())
	}
	return created(object{"sha": id})
}

func getBlob(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	id := r.PathValue("sha")
	switch {
	case !repository.Has("blob", id):
		return failure(http.StatusNotFound)
	case strings.Contains(r.Header.Get("Accept"), ".raw"):
		return tracker.Reply{Status: http.StatusOK, Raw: repository.Blob(id)}
	}
	return ok(object{"sha": id, "encoding": "base64", "content": repository.Blob(id)})
}

func createBlob(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct{ Content, Encoding string }
	err := r.Decode(&given)
	content := []byte(given.Content)
	if err == nil && given.Encoding == "base64" {
		content, err = base64.StdEncoding.DecodeString(given.Content)
	}
	if err != nil {
		return invalid(err.Error())
	}
	return created(object{"sha": repository.WriteBlob(content)})
}

const archiveToken = "signed-link"

func (s *Server) linkToArchive(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	link := s.URL + "/_codeload/" + repository.Name + "/legacy.tar.gz/" + r.PathValue("sha") + "?token=" + archiveToken
	return tracker.Reply{Status: http.StatusFound, Header: map[string]string{"Location": link}}
}

func (s *Server) getArchive(r tracker.Request) tracker.Reply {
	switch repository := s.Repositories[nameOf(r)]; {
	case r.Header.Get("Authorization") != "":
		return invalid("the token was sent on to where a redirect led")
	case repository == nil || r.URL.Query().Get("token") != archiveToken || !repository.Has("commit", r.PathValue("sha")):
		return failure(http.StatusNotFound)
	default:
		return tracker.Reply{Status: http.StatusOK, Raw: repository.Archive(r.PathValue("sha"))}
	}
}
