package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

const maxTyped = 1000

// Parse reads what a person typed or pasted.
func Parse(typed string) (Query, error) {
	if len(typed) > maxTyped {
		return Query{}, errors.New("that is too long to be a name")
	}
	words, pasted := withoutProgram(wordsOf(typed))
	if !pasted && len(words) > 0 && strings.EqualFold(words[0], PauseCommand) {
		if q, isPause := readPause(typed); isPause {
			return q, nil
		}
	}
	if rest, isDrain := afterDrain(words); isDrain && !pasted {
		return readDrain(rest)
	}
	var q Query
	words, err := q.readFlags(words, pasted)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return Query{Subcommand: HelpCommand}, nil
	case err != nil:
		return Query{}, err
	}
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	if n := len(words); n >= 2 && words[n-2] == "in" && q.Namespace == "" {
		words, q.Namespace = words[:n-2], words[n-1]
	}
	if len(words) > 0 && !pasted && slices.Contains(subcommands, words[0]) {
		words = withoutAll(words)
		q.Subcommand, err = words[0], q.checkSubcommand(words)
	} else {
		err = q.readTarget(strings.FieldsFunc(strings.Join(words, "/"), func(c rune) bool { return c == '/' }))
		if err != nil && !pasted && NearestSubcommand(words[0]) != "" {
			err = fmt.Errorf("%w; you may have meant /diagnose %s", err, NearestSubcommand(words[0]))
		}
	}
	if err = cmp.Or(err, q.checkNames()); err != nil {
		return Query{}, err
	}
	return q, nil
}

// maxReason leaves room for the rest of the sentence on a card.
const maxReason = 150

// readPause reads "pause [all] [REASON]", and keeps the reason as it was typed.
// It leaves a flag or a mistyped "all" to be refused, since whoever typed one wants another pause than they would get.
func readPause(typed string) (q Query, ok bool) {
	fields := strings.Fields(strings.ToValidUTF8(typed, ""))
	plain := func(field string) string { return strings.ToLower(strings.Join(wordsOf(field), " ")) }
	at := slices.IndexFunc(fields, func(field string) bool { return plain(field) == PauseCommand })
	if at < 0 {
		return q, false
	}
	q.Subcommand, fields = PauseCommand, fields[at+1:]
	if len(fields) > 0 && plain(fields[0]) == "all" {
		q.Subcommand, fields = PauseAllCommand, fields[1:]
	}
	if len(fields) > 0 {
		first := plain(fields[0])
		isFlag := strings.HasPrefix(first, "-") && strings.Trim(first, "-") != ""
		if isFlag || len(fields) == 1 && typo.Nearest(first, []string{"all"}) != "" {
			return q, false
		}
	}
	q.Reason = text.Shorten(strings.Trim(strings.Join(fields, " "), "-–—:`\"“” "), maxReason)
	return q, true
}

// NearestSubcommand returns the subcommand that the word is a typo for, or "".
func NearestSubcommand(word string) string {
	if word == "" || slices.Contains(subcommands, word) {
		return ""
	}
	return typo.Nearest(word, subcommands)
}

// dashes undoes what autocorrect makes of one hyphen or of two.
var dashes = strings.NewReplacer("—", "--", "–", "-", "‐", "-", "‑", "-", "‒", "-", "−", "-")

// wordsOf drops quotes, emphasis, punctuation and the rest of a pipeline.
func wordsOf(typed string) []string {
	typed, _, _ = strings.Cut(dashes.Replace(typed), "|")
	typed = strings.Map(func(c rune) rune {
		if unicode.In(c, unicode.Quotation_Mark, unicode.Cf) || strings.ContainsRune("`*~\\", c) {
			return -1
		}
		return c
	}, typed)
	var words []string
	for word := range strings.FieldsSeq(typed) {
		if word = strings.TrimLeft(strings.TrimRight(word, "_?!,.:;"), "_"); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// withoutProgram drops the start of a pasted command line, and reports whether it was kubectl's.
func withoutProgram(words []string) (rest []string, kubectl bool) {
	starts := func(with ...string) bool { return len(words) > 0 && slices.Contains(with, strings.ToLower(words[0])) }
	if starts("$", "/diagnose") {
		words = words[1:]
	}
	if starts("kubectl", "k", "oc") && len(words) > 1 {
		words, kubectl = words[1:], true
	}
	if starts("unstick") && len(words) > 1 && words[1] == "diagnose" {
		return words[2:], false
	}
	startsWithVerb := starts("describe", "get") && len(words) > 1
	return words, kubectl || startsWithVerb
}

// readFlags returns the other words. In a kubectl command it skips the verb and the flags that say nothing of the target.
func (q *Query) readFlags(words []string, kubectl bool) ([]string, error) {
	flags := pflag.NewFlagSet("/diagnose", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&q.Namespace, "namespace", "n", "", "")
	flags.BoolP("all-namespaces", "A", false, "")
	flags.StringVar(&q.Cluster, "cluster", "", "")
	flags.StringVar(&q.Context, "context", "", "")
	if kubectl {
		flags.ParseErrorsAllowlist.UnknownFlags = true
		flags.StringP("output", "o", "", "")
		flags.StringP("container", "c", "", "")
		for _, name := range []string{"follow", "previous", "watch"} {
			flags.BoolP(name, name[:1], false, "")
		}
	}
	for i, word := range words {
		// A dash of any length may stand for one hyphen or two.
		bare := strings.TrimLeft(word, "-")
		switch name, _, _ := strings.Cut(bare, "="); {
		case bare == word:
		case flags.Lookup(name) != nil || name == HelpCommand:
			words[i] = "--" + bare
		case len(name) == 1:
			words[i] = "-" + bare
		}
	}
	if err := flags.Parse(words); err != nil {
		return nil, err
	}
	q.Namespace, words = strings.ToLower(q.Namespace), flags.Args()
	if kubectl && len(words) > 0 {
		words = words[1:]
	}
	return words, nil
}

// withoutAll makes one word of "pause all". Whoever typed that may well type "resume all", which is resume.
func withoutAll(words []string) []string {
	switch {
	case slices.Equal(words, []string{PauseCommand, "all"}):
		return []string{PauseAllCommand}
	case slices.Equal(words, []string{ResumeCommand, "all"}):
		return words[:1]
	}
	return words
}

func (q *Query) checkSubcommand(words []string) error {
	switch word := words[0]; {
	case word == HelpCommand:
	case word == HeadroomCommand && q.Namespace != "":
		return errors.New("headroom is about a whole cluster, so it takes no namespace")
	case q.Question != Question{} && word != HeadroomCommand && word != IncidentsCommand && word != ReportCommand:
		return fmt.Errorf("%s is for the whole bot, so it takes no cluster or namespace", word)
	case len(words) > 1 && word == PauseCommand:
		return errors.New("that may be a typo for pause all, so nothing was paused")
	case len(words) > 1:
		return fmt.Errorf("%s takes no name", word)
	}
	return nil
}

// otherKinds are those that people ask about and that Unstick does not follow. Any other word before a name is a namespace.
var otherKinds = []string{"cm", "configmap", "secret"}

// readTarget reads NAME, KIND NAME, NAMESPACE NAME, or all three, or a kind alone, which stands for everything.
func (q *Query) readTarget(parts []string) error {
	if len(parts) == 2 && slices.Contains([]string{"ns", "namespace", "namespaces"}, parts[0]) {
		q.Namespace = parts[1]
		return nil
	}
	if len(parts) == 0 {
		return nil
	}
	before, name := parts[:len(parts)-1], parts[len(parts)-1]
	_, err := rules.Detectors.TargetKind(name)
	if meansEverything := err == nil || name == "all"; meansEverything && len(before) == 0 {
		return nil
	}
	var namespaces []string
	for _, part := range before {
		kind, err := rules.Detectors.TargetKind(part)
		meantAsKind := q.contradicts(part) || slices.Contains(otherKinds, part)
		switch {
		case q.Kind == "" && err == nil:
			q.Kind = kind
		case len(before) == 1 && meantAsKind:
			return err
		default:
			namespaces = append(namespaces, part)
		}
	}
	if len(namespaces) > 1 || q.Kind == state.Namespaces.Name || slices.ContainsFunc(namespaces, q.contradicts) {
		return fmt.Errorf("%q is not the name of one object", strings.Join(parts, " "))
	}
	if q.Name = name; namespaces != nil {
		q.Namespace = namespaces[0]
	}
	if q.Kind == state.Nodes.Name || q.Kind == state.PVs.Name {
		q.Namespace = ""
	}
	return nil
}

// contradicts reports whether a flag has already named another namespace.
func (q *Query) contradicts(namespace string) bool {
	return q.Namespace != "" && q.Namespace != namespace
}

func (q *Query) checkNames() error {
	if q.Name != "" && len(validation.IsDNS1123Subdomain(q.Name)) > 0 {
		return fmt.Errorf("%q cannot be the name of an object", q.Name)
	}
	if q.Namespace != "" && len(validation.IsDNS1123Label(q.Namespace)) > 0 {
		return fmt.Errorf("%q cannot be the name of a namespace", q.Namespace)
	}
	// Names travel in a button's value, which is short.
	if len(q.Cluster+q.Context) > validation.DNS1123SubdomainMaxLength {
		return errors.New("that is too long to be the name of a cluster")
	}
	return nil
}
