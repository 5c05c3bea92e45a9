package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Run writes the script from the same description that parses the command line.
func (c *completionCommand) Run(run *invocation, parsed *kong.Context) error {
	commands := parsed.Model.Children
	switch c.Shell {
	case "fish":
		fishCompletion(run.stdout, commands)
	case "zsh":
		fmt.Fprintln(run.stdout, "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\nautoload -U bashcompinit && bashcompinit")
		fallthrough
	default:
		bashCompletion(run.stdout, commands)
	}
	return nil
}

func choices(flag *kong.Flag) string { return strings.ReplaceAll(flag.Enum, ",", " ") }

func bashCompletion(script io.Writer, commands []*kong.Node) {
	fmt.Fprint(script, `_assay() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  case "$((COMP_CWORD > 1)) ${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]} $word" in
`)
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
		flags := "--help"
		for _, flag := range command.Flags {
			if flags += " --" + flag.Name; flag.Enum != "" {
				fmt.Fprintf(script, "    '1 %s --%s '*) words='%s' ;;\n", command.Name, flag.Name, choices(flag))
			}
		}
		fmt.Fprintf(script, "    '1 %s '*' -'*) [[ $word == -* ]] && words='%s' ;;\n", command.Name, flags)
	}
	fmt.Fprintf(script, `    0*) words='%s --help --version' ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _assay assay
`, strings.Join(names, " "))
}

func fishCompletion(script io.Writer, commands []*kong.Node) {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	for _, command := range commands {
		fmt.Fprintf(script, "complete -c assay -n __fish_use_subcommand -f -a %s -d '%s'\n", command.Name, quote(command.Help))
		for _, flag := range command.Flags {
			fmt.Fprintf(script, "complete -c assay -n '__fish_seen_subcommand_from %s' -l %s -d '%s'", command.Name, flag.Name, quote(flag.Help))
			if flag.Enum != "" {
				fmt.Fprintf(script, " -x -a '%s'", choices(flag))
			}
			fmt.Fprintln(script)
		}
	}
}
