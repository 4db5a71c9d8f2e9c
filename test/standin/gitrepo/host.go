package gitrepo

import "github.com/unstick-bot/unstick/test/standin/tracker"

// Host is a server with Git repositories, which the stand-in for each Git host embeds.
type Host struct {
	*tracker.Server
	// Repositories are keyed by name. They may be used only by handlers and within Locked.
	Repositories map[string]*Repository

	vendor, pagePath string
}

// StartHost serves on a free loopback port. pagePath comes between a repository's name and the number of a pull request in its page's address.
func StartHost(vendor tracker.Vendor, pagePath string) *Host {
	return &Host{Server: tracker.Start(vendor), Repositories: map[string]*Repository{}, vendor: vendor.Name, pagePath: pagePath}
}

// AddRepository makes a repository, such as acme/deploy, with the files on its default branch.
func (h *Host) AddRepository(name string, files Files) *Repository {
	repository := New(h.URL, name, files)
	h.Locked(func() { h.Repositories[name] = repository })
	h.HandlePage("/"+name+h.pagePath+"{number}", repository.Page(h.vendor))
	return repository
}

// Close stops the server, and removes its repositories.
func (h *Host) Close() {
	h.Server.Close()
	for _, repository := range h.Repositories {
		repository.Remove()
	}
}
