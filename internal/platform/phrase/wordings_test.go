package phrase_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"text/template/parse"
)

// wordings returns every literal wording in the module's code and templates, with a place
// where it is used.
func wordings(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, root := range []string{"../../../cmd", "../../../functions", "../../../internal"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case strings.HasSuffix(path, ".html"):
				return inTemplate(path, found)
			case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
				return inGo(path, found)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

// wordingAt says which argument of a function is a wording.
var wordingAt = map[string]int{
	"phrase.New":           0,
	"phrase.Coded":         1,
	"usererr.At":           2,
	"usererr.Invalid":      1,
	"usererr.Unauthorized": 1,
	"usererr.Forbidden":    1,
	"usererr.NotFound":     1,
	"usererr.Conflict":     1,
	"usererr.TooLarge":     1,
	"outcome.Skip":         1,
	"outcome.Temporary":    1,
	"outcome.Uncertain":    1,
	"outcome.Permanent":    1,
}

func inGo(path string, found map[string]string) error {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	ast.Inspect(file, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return true
		}
		at, worded := wordingAt[callee(file.Name.Name, call)]
		if addsField(call) {
			at, worded = 2, true
		}
		if worded {
			if wording, ok := literal(call.Args[at]); ok {
				found[wording] = files.Position(call.Pos()).String()
			}
		}
		return true
	})
	return nil
}

func callee(ownPackage string, call *ast.CallExpr) string {
	switch fun := call.Fun.(type) {
	case *ast.Ident:
		return ownPackage + "." + fun.Name
	case *ast.SelectorExpr:
		if owner, ok := fun.X.(*ast.Ident); ok {
			return owner.Name + "." + fun.Sel.Name
		}
	}
	return ""
}

// addsField tells Fields.Add from a header's or a query's Add: its third argument is a sentence.
func addsField(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || method.Sel.Name != "Add" || len(call.Args) < 3 {
		return false
	}
	text, _ := literal(call.Args[2])
	return strings.Contains(text, " ")
}

func literal(expr ast.Expr) (string, bool) {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(expr.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, leftOK := literal(expr.X)
		right, rightOK := literal(expr.Y)
		return left + right, leftOK && rightOK
	}
	return "", false
}

// inTemplate finds {{t "wording"}}.
func inTemplate(path string, found map[string]string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	tree, trees := parse.New(path), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(string(text), "", "", trees); err != nil {
		return err
	}
	var walk func(...parse.Node)
	branch := func(b parse.BranchNode) {
		if walk(b.Pipe, b.List); b.ElseList != nil {
			walk(b.ElseList)
		}
	}
	walk = func(nodes ...parse.Node) {
		for _, node := range nodes {
			switch node := node.(type) {
			case *parse.ListNode:
				walk(node.Nodes...)
			case *parse.ActionNode:
				walk(node.Pipe)
			case *parse.IfNode:
				branch(node.BranchNode)
			case *parse.RangeNode:
				branch(node.BranchNode)
			case *parse.WithNode:
				branch(node.BranchNode)
			case *parse.ChainNode:
				walk(node.Node)
			case *parse.TemplateNode:
				if node.Pipe != nil {
					walk(node.Pipe)
				}
			case *parse.PipeNode:
				for _, command := range node.Cmds {
					if args := command.Args; len(args) > 1 && args[0].String() == "t" {
						if wording, ok := args[1].(*parse.StringNode); ok {
							found[wording.Text] = path
						}
					}
					walk(command.Args...)
				}
			}
		}
	}
	for _, tree := range trees {
		walk(tree.Root)
	}
	return nil
}
