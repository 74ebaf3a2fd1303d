package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxFileSize is four times the export of a seed with 250 shoots, which kubectl get -o json prints with a megabyte for each.
	maxFileSize = 1 << 30
	// maxObjectSize is five times what etcd stores, because kubectl's indentation takes that much.
	maxObjectSize = 8 << 20
	// maxSettingsSize is four times what a ConfigMap can hold.
	maxSettingsSize = 4 << 20
	// maxSigns is about twice that of a CloudProfile as large as etcd stores. Each value takes hundreds of bytes to decode.
	maxSigns = 500_000
	// maxDepth is several times the nesting of the deepest CustomResourceDefinitions.
	maxDepth = 200
	// maxExpansion bounds what all the aliases of one file stand for.
	maxExpansion = 16 << 20
	// valueSize is what each value counts beside its text, so that empty ones count too.
	valueSize = 16
)

const listRemedy = "If it is a List, save it as kubectl get prints it with -o yaml or -o json"

var (
	errFileSize     = fmt.Errorf("the file is larger than the limit of %d MiB. Check that it is the right one, or split it", maxFileSize>>20)
	errSettingsSize = fmt.Errorf("the file is larger than the limit of %d MiB. Check that it is the right one", maxSettingsSize>>20)
	errObjectSize   = fmt.Errorf("larger than the limit of %d MiB for one object. %s", maxObjectSize>>20, listRemedy)
	errSigns        = fmt.Errorf("too many values: more than the limit of %d of the signs that separate them. Check that it is the right file. %s", maxSigns, listRemedy)
	errDepth        = fmt.Errorf("nested deeper than the limit of %d levels. Check its brackets, and that no alias is inside its own anchor", maxDepth)
	errExpansion    = fmt.Errorf("aliases expand to more than the limit of %d MiB. Use fewer of them", maxExpansion>>20)
)

// limitedReader fails for good once the file or the current object is too large, before a parser gets to see it.
type limitedReader struct {
	source           io.Reader
	ofFile, ofObject int
	err              error
}

func (r *limitedReader) Read(p []byte) (int, error) {
	// Small reads keep a parser from reading far into the next object.
	const step = 16 << 10

	if r.err != nil {
		return 0, r.err
	}
	n, err := r.source.Read(p[:min(len(p), step)])
	r.ofFile += n
	r.ofObject += n
	switch {
	case r.ofFile > maxFileSize:
		r.err = errFileSize
	case r.ofObject > maxObjectSize:
		r.err = errObjectSize
	case errors.Is(err, io.EOF):
		return n, io.EOF
	default:
		r.err = err
	}
	return n, r.err
}

func (r *limitedReader) startObject() {
	r.ofObject = 0
}

// hasTooManyValues can tell before parsing, because each value in YAML and JSON follows one of these signs.
func hasTooManyValues(text []byte) bool {
	signs := 0
	for _, sign := range []byte(",:-?[{") {
		signs += bytes.Count(text, []byte{sign})
	}
	return signs > maxSigns
}

func isTooDeep(data []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lastKeyWins)
	for decoder.StackDepth() <= maxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func mayHaveAliases(text []byte) bool {
	return bytes.Contains(text, []byte("&")) && bytes.Contains(text, []byte("*"))
}

// aliasBudget counts the bytes that a file's aliases stand for. The YAML libraries only count values, however long.
type aliasBudget struct {
	spent int
}

// spend follows every alias in a document. If that passes a limit, it returns the line at which it stopped.
func (b *aliasBudget) spend(root *node) (line int, err error) {
	return b.walk(root, 0, false)
}

func (b *aliasBudget) walk(n *node, depth int, aliased bool) (line int, err error) {
	if aliased {
		b.spent += valueSize + len(n.Value)
	}
	switch {
	case depth > maxDepth:
		return n.Line, errDepth
	case b.spent > maxExpansion:
		return n.Line, errExpansion
	case n.Alias != nil:
		return b.walk(n.Alias, depth, true)
	}
	for _, child := range n.Content {
		if line, err := b.walk(child, depth+1, aliased); err != nil {
			return line, err
		}
	}
	return 0, nil
}
