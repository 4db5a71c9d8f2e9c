package gitrepo

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"

	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// State is how a pull request stands.
type State string

// The states.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// PullRequest is a pull request or a merge request as the host holds it.
type PullRequest struct {
	// Number counts from 1.
	Number              int
	Branch, Base, Title string
	Body                tracker.Content
	State               State
	// FromFork is set for one whose branch is another repository's.
	FromFork bool

	// base and head are the commits that it was between when it ended.
	base, head string
}

// Add opens a pull request, and returns it with its number.
func (r *Repository) Add(request PullRequest) PullRequest {
	r.mu.Lock()
	defer r.mu.Unlock()
	request.Number, request.State = len(r.requests)+1, Open
	r.requests = append(r.requests, &request)
	return request
}

// PullRequests returns them all, oldest first.
func (r *Repository) PullRequests() (requests []PullRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, request := range r.requests {
		requests = append(requests, *request)
	}
	return requests
}

// Numbered finds a pull request by the number in a URL.
func (r *Repository) Numbered(text string) (PullRequest, bool) {
	requests := r.PullRequests()
	if number, _ := strconv.Atoi(text); number >= 1 && number <= len(requests) {
		return requests[number-1], true
	}
	return PullRequest{}, false
}

func (r *Repository) commitsOf(request PullRequest) (base, head string) {
	if request.State != Open {
		return request.base, request.head
	}
	return r.Head(request.Base), r.Head(request.Branch)
}

// Diff returns what the pull request changes, as git diff prints it.
func (r *Repository) Diff(number int) string {
	base, head := r.commitsOf(r.PullRequests()[number-1])
	return r.mustGit("", "diff", base+"..."+head)
}

// Conflicts reports whether the pull request is open and git cannot merge it.
func (r *Repository) Conflicts(request PullRequest) bool {
	if request.State != Open || request.FromFork {
		return false
	}
	base, head := r.commitsOf(request)
	_, err := r.id("", "merge-tree", "--write-tree", base, head)
	return err != nil
}

// Merge merges as a person would, and deletes the branch. It fails on a conflict.
func (r *Repository) Merge(number int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	request := r.requests[number-1]
	if request.State != Open {
		return fmt.Errorf("pull request %d is %s", number, request.State)
	}
	base, head := r.commitsOf(*request)
	tree, err := r.id("", "merge-tree", "--write-tree", base, head)
	if err != nil {
		return fmt.Errorf("pull request %d has conflicts: %w", number, err)
	}
	commit, err := r.WriteCommit(tree, "Merge "+request.Branch, base, head)
	if err != nil {
		return err
	}
	r.mustGit("", "update-ref", "refs/heads/"+request.Base, commit, base)
	r.mustGit("", "update-ref", "-d", "refs/heads/"+request.Branch)
	request.State, request.base, request.head = Merged, base, head
	return nil
}

// Close closes an open pull request without merging it. The branch stays.
func (r *Repository) Close(number int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if request := r.requests[number-1]; request.State == Open {
		request.base, request.head = r.commitsOf(*request)
		request.State = Closed
	}
}

// Reopen opens a closed pull request again.
func (r *Repository) Reopen(number int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if request := r.requests[number-1]; request.State == Closed {
		request.State = Open
	}
}

//go:embed page.html
var pageSource string

var page = template.Must(template.New("pull request").Funcs(template.FuncMap{"hasPrefix": strings.HasPrefix}).Parse(pageSource))

// Page shows the pull request {number} with its diff. A POST merges or closes it, as the page's buttons do.
func (r *Repository) Page(vendor string) http.HandlerFunc {
	return func(w http.ResponseWriter, visit *http.Request) {
		request, found := r.Numbered(visit.PathValue("number"))
		switch {
		case !found:
			http.NotFound(w, visit)
		case visit.Method != http.MethodPost:
			_ = page.Execute(w, struct { // It fails only if the browser has gone.
				PullRequest
				Vendor, Repository string
				Diff               []string
			}{request, vendor, r.Name, strings.Split(r.Diff(request.Number), "\n")})
		case visit.FormValue("do") == "close":
			r.Close(request.Number)
			http.Redirect(w, visit, visit.URL.Path, http.StatusSeeOther)
		default:
			if err := r.Merge(request.Number); err != nil {
				http.Error(w, err.Error(), http.StatusConflict)
				return
			}
			http.Redirect(w, visit, visit.URL.Path, http.StatusSeeOther)
		}
	}
}
