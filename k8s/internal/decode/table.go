package decode

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unstick-bot/unstick/k8s/state"
)

// PodRow is a row of the table that kubectl get prints, such as "web-0", "1/2", "Running", "5 (2m ago)". It has no namespace.
type PodRow struct {
	Name, Node                     string
	ready, status, restarts, gates string
}

// MayBeStuck errs towards trouble, since a row adds up the pod's containers.
func (r PodRow) MayBeStuck() bool {
	count, age, _ := strings.Cut(r.restarts, " ")
	restarts, err := strconv.ParseInt(count, 10, 32)
	if err != nil {
		restarts = 1
	}
	signs := state.Signs{
		Terminating: r.status == "Terminating", Ready: r.status == "Running" && !fallsShort(r.ready),
		Restarts: int32(restarts), ShortRun: !strings.ContainsAny(age, "hdy"),
	}
	return signs.MayBeStuck() || fallsShort(r.gates)
}

// fallsShort reports whether a cell is a count such as "1/2".
func fallsShort(cell string) bool {
	have, want, isCount := strings.Cut(cell, "/")
	return isCount && have != want
}

var errUnknownTable = errors.New("the server's reply is not a table of pods")

// PodRows passes on each row of a table as it arrives.
func PodRows(body io.Reader, each func(PodRow)) error {
	var table struct {
		Kind    string   `json:"kind"`
		Columns []column `json:"columnDefinitions"`
		Rows    elements `json:"rows"`
	}
	var row struct {
		Cells []string `json:"cells"`
	}
	var node, gates int
	table.Rows = func(decoder *jsontext.Decoder) error {
		if node == 0 {
			node, gates = slices.Index(table.Columns, column{"Node"}), slices.Index(table.Columns, column{"Readiness Gates"})
			if min(node, gates) < len(firstColumns) || !slices.Equal(table.Columns[:len(firstColumns)], firstColumns) {
				return errUnknownTable
			}
		}
		row.Cells = row.Cells[:0]
		if err := json.UnmarshalDecode(decoder, &row); err != nil || len(row.Cells) != len(table.Columns) {
			return errUnknownTable
		}
		cells := row.Cells
		each(PodRow{cells[0], strings.TrimPrefix(cells[node], "<none>"), cells[1], cells[2], cells[3], cells[gates]})
		return nil
	}
	if err := json.UnmarshalRead(body, &table, lenient); err != nil || table.Kind != "Table" {
		return errUnknownTable
	}
	return nil
}

type column struct {
	Name string `json:"name"`
}

var firstColumns = []column{{"Name"}, {"Ready"}, {"Status"}, {"Restarts"}}
