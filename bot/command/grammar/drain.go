package grammar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// DrainCommand asks whether a drain would finish.
const DrainCommand = "drain"

// Drain is what follows that word.
type Drain struct {
	// Nodes are names with spaces between them, so that a Query stays comparable.
	Nodes              string `json:"nodes"`
	Force              bool   `json:"force,omitempty"`
	DeleteEmptyDirData bool   `json:"deleteEmptyDirData,omitempty"`
}

// afterDrain returns what follows "drain" or the same command of the command line.
func afterDrain(words []string) (rest []string, isDrain bool) {
	for _, start := range [][]string{{DrainCommand}, {"check", DrainCommand}, {"unstick", "check", DrainCommand}} {
		if len(words) >= len(start) && slices.EqualFunc(words[:len(start)], start, strings.EqualFold) {
			return words[len(start):], true
		}
	}
	return nil, false
}

// readDrain takes the flags of kubectl drain that bear on the answer.
func readDrain(words []string) (Query, error) {
	q := Query{Subcommand: DrainCommand}
	flags := map[string]*bool{"force": &q.Drain.Force, "delete-emptydir-data": &q.Drain.DeleteEmptyDirData, "ignore-daemonsets": new(bool)}
	words = slices.DeleteFunc(words, func(word string) bool {
		set := flags[strings.TrimLeft(word, "-")]
		if set == nil || !strings.HasPrefix(word, "-") {
			return false
		}
		*set = true
		return true
	})
	names, err := q.readFlags(words, false)
	if err = cmp.Or(err, q.checkNames()); err != nil {
		return Query{}, err
	}
	if len(names) > 1 && strings.EqualFold(names[0], "node") {
		names = names[1:]
	}
	if len(names) == 0 || q.Namespace != "" {
		return Query{}, errors.New("drain takes the names of nodes, and no namespace")
	}
	for i, name := range names {
		if names[i] = strings.TrimPrefix(strings.ToLower(name), "node/"); len(validation.IsDNS1123Subdomain(names[i])) > 0 {
			return Query{}, fmt.Errorf("%q cannot be the name of a node", name)
		}
	}
	q.Drain.Nodes = strings.Join(names, " ")
	return q, nil
}
