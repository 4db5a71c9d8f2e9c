package slack

import (
	"net/http"
	"net/url"
	"strings"
)

// ShowMessagesAt makes each permalink lead to its message on the slackpage at that address.
func (s *Server) ShowMessagesAt(page string) {
	s.change(func() { s.pageURL = page })
}

func (s *Server) servePermalink(w http.ResponseWriter, r *http.Request) {
	channelID, digits := r.PathValue("channel"), strings.TrimPrefix(r.PathValue("message"), "p")
	found := s.read(func(m *Message) bool { return m.topLevelIn(channelID) && strings.Replace(m.TS, ".", "", 1) == digits })
	s.mu.Lock()
	page := s.pageURL
	s.mu.Unlock()
	if len(found) == 0 || page == "" {
		http.NotFound(w, r)
		return
	}
	http.Redirect(w, r, page+"/?channel="+url.QueryEscape(channelID)+"#thread-"+found[0].TS, http.StatusFound)
}
