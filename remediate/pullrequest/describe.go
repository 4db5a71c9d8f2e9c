package pullrequest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/internal/restcall"
	"github.com/unstick-bot/unstick/internal/text"
)

const (
	maxTitle = 120
	maxLine  = 600
	maxItems = 12
)

var notInTitle = regexp.MustCompile(`[^A-Za-z0-9 ,._/-]`)

// titleOf names fields and no value. A title, which is also the commit's subject, has no way to mark text as only text.
func titleOf(change *Change) string {
	var fields []string
	for _, patch := range change.Patches {
		for _, edit := range patch.Edits {
			if field := fieldName(edit.Path); !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	title := fmt.Sprintf("Update %s of %s", text.List(fields), change.Patches[0].Target.String())
	return text.Shorten(notInTitle.ReplaceAllString(title, "-"), maxTitle)
}

// fieldName is the last field of the path, which for a map's entry is the map.
func fieldName(path manifest.Path) string {
	for _, step := range slices.Backward(path) {
		if !step.IsKey && !step.IsItem() {
			return step.Name
		}
	}
	return "settings"
}

// description is Markdown. Each line starts with words of our own, so none can be a quick action on GitLab.
type description struct {
	strings.Builder
	// namespace is the target's. Its readers see the names of no other.
	namespace string
}

func describe(request *Request, checks []string) string {
	change, finding := &request.Change, request.Finding
	d := &description{namespace: change.Patches[0].Target.Namespace}
	d.field("Problem", d.problem(finding))
	d.field("Cause", text.Plain(string(finding.Cause)))
	d.field("Chain", text.Join(finding.Chain, " → "))
	d.list("Evidence", slices.DeleteFunc(slices.Clone(finding.Evidence), quotes))
	d.field("Change", text.Capitalize(change.Summary))
	checked := []text.Text{change.Check}
	for _, check := range checks {
		checked = append(checked, text.Plain(check))
	}
	d.list("Checked", checked)
	d.field("Cluster", text.Plain(change.Plan.Cluster))
	d.field("Incident", text.Plain(request.Incident))
	d.field("Asked for by", text.Plain(request.AskedBy))
	d.WriteString("Opened by Unstick, which will not merge it or push to it again.\n")
	return d.String()
}

// problem is the summary, unless that belongs to a namespace and the target does not. A headline names nobody.
func (d *description) problem(finding *diagnose.Finding) text.Text {
	if d.namespace != "" || len(finding.Summary.Spans()) == 0 {
		return finding.Summary
	}
	headline := display.HeadlineOf(finding.Cause, finding.Title, finding.Affected, len(finding.Affected), len(finding.Transfers))
	if len(finding.Affected) == 0 {
		return text.Plain(headline.Title)
	}
	return text.Plain(headline.String())
}

// quotes reports whether the sentence has another program's words, which could hold anything.
func quotes(sentence text.Text) bool {
	return slices.ContainsFunc(sentence.Spans(), func(span text.Span) bool { return span.Kind != text.Owned })
}

func (d *description) field(label string, value text.Text) {
	if value != "" {
		fmt.Fprintf(d, "**%s:** %s\n\n", label, d.code(value))
	}
}

func (d *description) list(label string, items []text.Text) {
	if items = slices.DeleteFunc(items, func(item text.Text) bool { return item == "" }); len(items) == 0 {
		return
	}
	fmt.Fprintf(d, "**%s:**\n\n", label)
	for _, item := range items[:min(len(items), maxItems)] {
		fmt.Fprintf(d, "- %s\n", d.code(item))
	}
	if len(items) > maxItems {
		fmt.Fprintf(d, "- and %d more\n", len(items)-maxItems)
	}
	d.WriteString("\n")
}

// closingKeyword matches the words that close an issue. GitLab looks for them even in code, but only before a plain space.
var closingKeyword = regexp.MustCompile(`(?i)\b((?:clos|fix|resolv|implement)[a-z]*:?) `)

// code puts the words in a code span, the only place where the hosts ignore mentions, references and links.
func (d *description) code(sentence text.Text) string {
	shown := sentence.Redact(func(span text.Span, words string) string {
		if span.Kind == text.Owned && slices.Contains(span.Namespaces, d.namespace) {
			return words
		}
		return cmp.Or(span.StandIn, "(hidden)")
	})
	words := strings.ReplaceAll(restcall.Printable(text.Shorten(shown.String(), maxLine)), "`", "'")
	return "`" + cmp.Or(closingKeyword.ReplaceAllString(words, "$1\u00a0"), "-") + "`"
}

// sentence is for words from a repository or an object.
func sentence(words string) text.Text { return text.Plain(restcall.Printable(words)) }
