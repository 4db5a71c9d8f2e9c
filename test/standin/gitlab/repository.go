package gitlab

import (
	"bytes"
	"net/http"
	"path"
	"slices"

	"github.com/unstick-bot/unstick/test/standin/gitrepo"
	"github.com/unstick-bot/unstick/test/standin/tracker"
)

func getBranch(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	id := repository.Head(r.PathValue("branch"))
	if id == "" {
		return refuse(http.StatusNotFound, "404 Branch Not Found")
	}
	_, message := repository.Describe(id)
	return tracker.Reply{Status: http.StatusOK, Body: object{"name": r.PathValue("branch"), "commit": object{"id": id, "message": message}}}
}

func getTag(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	if repository.Resolve("refs/tags/"+r.PathValue("tag")) == "" {
		return refuse(http.StatusNotFound, "404 Tag Not Found")
	}
	return tracker.Reply{Status: http.StatusOK, Body: object{"name": r.PathValue("tag")}}
}

func mayPush(repository *gitrepo.Repository, branch string) bool {
	settings := repository.Settings()
	return !settings.ReadOnly && !settings.Archived && !repository.Protects(branch)
}

func deleteBranch(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	switch branch := r.PathValue("branch"); {
	case branch == gitrepo.DefaultBranch:
		return invalid("The default branch of a project cannot be deleted.")
	case repository.Head(branch) == "":
		return refuse(http.StatusNotFound, "404 Branch Not Found")
	case !mayPush(repository, branch):
		return failure(http.StatusForbidden)
	default:
		repository.DeleteBranch(branch)
		return tracker.Reply{Status: http.StatusNoContent}
	}
}

func getTree(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	query := r.URL.Query()
	if query.Get("pagination") != "none" || query.Get("recursive") != "true" {
		return invalid("the stand-in lists only a whole tree, without pages")
	}
	entries, err := repository.List(query.Get("ref"), true)
	if err != nil {
		return refuse(http.StatusNotFound, "404 Tree Not Found")
	}
	listed := []object{}
	for _, entry := range entries {
		listed = append(listed, object{"id": entry.ID, "name": path.Base(entry.Path), "type": entry.Type, "path": entry.Path, "mode": entry.Mode})
	}
	return tracker.Reply{Status: http.StatusOK, Body: listed}
}

func getBlob(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	if !repository.Has("blob", r.PathValue("sha")) {
		return refuse(http.StatusNotFound, "404 Blob Not Found")
	}
	return tracker.Reply{Status: http.StatusOK, Raw: repository.Blob(r.PathValue("sha"))}
}

func getArchive(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	commit := r.URL.Query().Get("sha")
	if !repository.Has("commit", commit) {
		return refuse(http.StatusNotFound, "404 File Not Found")
	}
	return tracker.Reply{Status: http.StatusOK, Raw: repository.Archive(commit)}
}

// createCommit knows neither force nor a commit to a branch that exists.
func createCommit(r tracker.Request, repository *gitrepo.Repository) tracker.Reply {
	var given struct {
		Branch  string
		Parent  string `json:"start_sha"`
		Message string `json:"commit_message"`
		Actions []struct {
			Action, Encoding string
			Path             string `json:"file_path"`
			Content          []byte
		}
	}
	switch err := r.Decode(&given); {
	case err != nil:
		return invalid(err.Error())
	case given.Branch == "" || given.Message == "" || len(given.Actions) == 0 || !repository.Has("commit", given.Parent):
		return invalid("expected branch, commit_message, actions and start_sha")
	case !mayPush(repository, given.Branch):
		return refuse(http.StatusForbidden, "403 Forbidden - You are not allowed to push into this branch")
	case repository.Head(given.Branch) != "":
		return refuse(http.StatusBadRequest, "A branch called '"+given.Branch+"' already exists. Switch to that branch in order to make changes")
	}
	existing, _ := repository.List(given.Parent, true)
	var changed []gitrepo.Entry
	for _, action := range given.Actions {
		i := slices.IndexFunc(existing, func(entry gitrepo.Entry) bool { return entry.Path == action.Path && entry.Type == "blob" })
		if i < 0 || action.Action != "update" || action.Encoding != "base64" {
			return invalid("the stand-in only updates files that exist, in base64")
		}
		if repository.Settings().RewritesCRLF {
			action.Content = bytes.ReplaceAll(action.Content, []byte("\r\n"), []byte("\n"))
		}
		changed = append(changed, gitrepo.Entry{Mode: existing[i].Mode, ID: repository.WriteBlob(action.Content), Path: action.Path})
	}
	tree, err := repository.WriteTree(given.Parent, changed)
	if err != nil {
		return invalid(err.Error())
	}
	commit, err := repository.WriteCommit(tree, given.Message, given.Parent)
	if err != nil {
		return invalid(err.Error())
	}
	if err := repository.CreateBranch(given.Branch, commit); err != nil {
		return refuse(http.StatusBadRequest, "Could not update refs/heads/"+given.Branch)
	}
	return tracker.Reply{Status: http.StatusCreated, Body: object{"id": commit, "message": given.Message}}
}
