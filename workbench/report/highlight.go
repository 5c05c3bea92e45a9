package report

import (
	"html"
	"html/template"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// The lexers are defined here because importing chroma's own registers hundreds
// at every start of the kernel.
func lexer(comment, keywords, text string) func() chroma.Lexer {
	return sync.OnceValue(func() chroma.Lexer {
		return chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules {
			return chroma.Rules{"root": {
				{Pattern: `^%+\w+`, Type: chroma.Keyword},
				{Pattern: comment, Type: chroma.Comment},
				{Pattern: text, Type: chroma.LiteralString},
				{Pattern: chroma.Words(``, `\b`, strings.Fields(keywords)...), Type: chroma.Keyword},
				{Pattern: `\d[\w.']*`, Type: chroma.LiteralNumber},
				{Pattern: `\w+|[\s\S]`, Type: chroma.Text},
			}}
		})
	})
}

var (
	starlarkLexer = lexer(`#.*`,
		`and break continue def elif else for if in lambda load not or pass return while True False None`,
		`"""[\s\S]*?"""|'''[\s\S]*?'''|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'`)
	// modelLexer serves the text of every magic.
	modelLexer = lexer(`//.*|/\*[\s\S]*?\*/|^;.*`,
		`always always_ff always_comb assert assign assume axiom begin call case const control default define else end endcase
		endmodule ensures enum esac exists for forall function havoc if init input instance invariant lambda logic modifies module
		next output posedge procedure property record reg requires returns then type var while wire`,
		`"[^"\n]*"`)
)

func highlight(code string) template.HTML {
	language := starlarkLexer
	if start := strings.TrimSpace(code); strings.HasPrefix(start, "%%") && !strings.HasPrefix(start, "%%time") {
		language = modelLexer
	}
	tokens, err := chroma.Tokenise(language(), nil, code)
	if err != nil {
		tokens = []chroma.Token{{Type: chroma.Text, Value: code}}
	}
	var marked strings.Builder
	for _, token := range tokens {
		if token.Type == chroma.Text {
			marked.WriteString(html.EscapeString(token.Value))
		} else {
			marked.WriteString(`<span class="` + chroma.StandardTypes[token.Type] + `">` + html.EscapeString(token.Value) + "</span>")
		}
	}
	return template.HTML(marked.String())
}
